// Keeps the page up to date: over the socket, or by polling while there is none.
(() => {
  const connection = document.getElementById("connection");
  if (!connection) return;
  const POLL_MS = 1500;
  const MISSES_FORGIVEN = 1; // leaving the page also ends a request
  const CLOSED_TO_READER = 4403;
  let connected = false;
  let shutOut = false;
  let misses = 0;
  let version = connection.dataset.version;

  htmx.config.wsReconnectDelay = (tries) => Math.min(500 * 2 ** tries, 5000) * (0.5 + Math.random());

  const announce = (name) => document.dispatchEvent(new Event(name));

  function noteContact(isReached) {
    misses = isReached ? 0 : misses + 1;
    if (misses === MISSES_FORGIVEN + 1) showToast(toast.dataset.waiting, true);
    if (isReached && toast.textContent === toast.dataset.waiting) showToast("");
  }

  async function poll({ wasRefused = false } = {}) {
    if (connected || shutOut) return;
    const reply = await fetch(`${connection.dataset.poll}?version=${version}`).catch(() => null);
    shutOut ||= shutsOut(reply ?? { status: wasRefused ? 404 : 0 });
    if (shutOut) return;
    noteContact(connected || reply?.ok);
    if (reply?.status !== 200) return;
    const html = await reply.text();
    if (connected) return;
    version = reply.headers.get("X-Version");
    announce("updating");
    htmx.swap(connection, html, { swapStyle: "none" });
    announce("updated");
  }

  function tick() {
    const clock = document.querySelector("#clock[data-ticking]");
    if (!clock || shutOut || misses) return;
    const [minutes, seconds] = clock.textContent.split(":").map(Number);
    const total = minutes * 60 + seconds + 1;
    clock.textContent = `${Math.floor(total / 60)}:${String(total % 60).padStart(2, "0")}`;
  }

  document.addEventListener("htmx:wsOpen", () => noteContact((connected = true)));
  document.addEventListener("htmx:wsClose", ({ detail }) => {
    connected = false;
    // Polling learns why, or goes on if the session was only renewed, as by a new password in another tab.
    if (detail.event.code === CLOSED_TO_READER) poll({ wasRefused: true });
  });
  document.addEventListener("htmx:wsBeforeMessage", () => announce("updating"));
  document.addEventListener("htmx:wsAfterMessage", () => announce("updated"));
  // With the morph extension loaded, htmx keeps the wrapper of an innerHTML swap, which would double its id.
  document.addEventListener("htmx:oobBeforeSwap", ({ detail: { target, fragment } }) => {
    if (target.matches(".streamed")) fragment.replaceChildren(fragment.textContent);
  });
  document.addEventListener("done", poll);
  setInterval(poll, POLL_MS);
  setInterval(tick, 1000);
})();
