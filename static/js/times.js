// Shows every time of day in the reader's own zone, and names that zone.
{
  const time = { hour: "2-digit", minute: "2-digit", hourCycle: "h23", timeZoneName: "short" };
  const day = { ...time, day: "numeric", month: "short" };
  const { lang } = document.documentElement;
  const locale = navigator.languages.find((tag) => tag.startsWith(lang)) ?? lang;
  const formats = new Map(
    Object.entries({ time, day, year: { ...day, year: "numeric" } }).map(([detail, parts]) => [detail, new Intl.DateTimeFormat(locale, parts)]),
  );

  function localise() {
    for (const element of document.querySelectorAll("time[data-detail]")) {
      element.textContent = formats.get(element.dataset.detail).format(new Date(element.dateTime));
      delete element.dataset.detail; // a morph brings it back, with the server's text
    }
  }

  localise();
  new MutationObserver(localise).observe(document.body, { subtree: true, childList: true, attributeFilter: ["data-detail"] });
}
