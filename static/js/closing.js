// Takes a page's text away once its reader may no longer see it.
function closePage(reason) {
  dialog.close();
  dialog.replaceChildren();
  for (const part of document.querySelectorAll("body > :not(svg, .top, #dialog, #toast), .top > :not(.brand)")) part.remove();
  for (const name of ["click", "keydown", "keyup", "selectionchange"]) {
    addEventListener(name, (event) => event.stopPropagation(), true); // the page's scripts would look for its parts
  }
  document.title = "Redraft";
  showToast(reason, true);
}

// Says whether the reply ends the reader's access. Someone who is only signed out keeps what they were typing.
function shutsOut(reply) {
  const isTyping = [...document.querySelectorAll("textarea")].some((field) => field.value !== field.defaultValue);
  if (reply.status === 404) closePage(toast.dataset.closed);
  else if (reply.redirected && isTyping) showToast(toast.dataset.signedOut, true);
  else if (reply.redirected) closePage(toast.dataset.signedOut);
  return reply.status === 404 || reply.redirected;
}

// A live page hears of it over its socket. Any other asks while it is on show.
(async () => {
  const ASK_MS = 1000;
  const { stillOpen } = document.body.dataset;
  if (!stillOpen || document.getElementById("connection")) return;
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, ASK_MS));
    const reply = !document.hidden && (await fetch(stillOpen).catch(() => null));
    if (reply && shutsOut(reply)) return;
  }
})();
