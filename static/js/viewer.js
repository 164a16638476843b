// Brings the quote's place in the original into view, or its text if the original cannot be drawn.
(async () => {
  const loaded = new Promise((resolve) => addEventListener("load", resolve));
  await Promise.all([...document.querySelectorAll(".picture")].map(async (figure) => {
    figure.classList.add("drawing");
    try {
      await figure.querySelector("img").decode();
      figure.classList.remove("drawing");
    } catch {
      figure.remove();
      document.getElementById("undrawn").hidden = false;
    }
  }));
  await loaded; // until then the browser itself keeps scrolling to #quote
  const place = document.querySelector(".original .quoted") ?? document.getElementById("quote");
  if (!place) return;
  scrollTo(0, 0);
  if (place.getBoundingClientRect().bottom > innerHeight * 0.9) place.scrollIntoView({ block: "center" });
})();
