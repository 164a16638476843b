// The compare page: choosing a pair without a reload, replaying the run, and stepping through the changes.
(() => {
  const POLL_MS = 2000;
  const REPLAY_MS = 1800;
  const DRAG_SETTLE_MS = 150;
  const CONTROLS = ["cmp-track", "cmp-presets", "cmp-old", "cmp-new"];
  const byId = (id) => document.getElementById(id);
  const track = byId("cmp-track");
  const replayButton = byId("replay");
  const shownPair = () => [Number(track.dataset.old), Number(track.dataset.new)];
  const urlOf = (pair) => `${track.dataset.base}${Math.min(...pair)}/${Math.max(...pair)}/`;
  const changes = () => [...document.querySelectorAll("[data-change]")].sort((a, b) => a.dataset.change - b.dataset.change);
  let current = 0;
  let loading, drag, replaying;

  // ---------- Loading a pair ----------
  async function fetchPage(url, signal) {
    const reply = await fetch(url, { signal });
    if (reply.status === 204) return null;
    if (reply.ok && !reply.redirected) return new DOMParser().parseFromString(await reply.text(), "text/html");
    const isShutOut = reply.status === 404 || reply.redirected;
    if (isShutOut) clearInterval(poller);
    throw Object.assign(new Error(), { said: isShutOut ? toast.dataset.closed : toast.dataset.failed, isShutOut });
  }

  function updateControls(page) {
    for (const id of CONTROLS) {
      const next = page.getElementById(id);
      const restore = next.querySelector("[hx-post]");
      restore?.remove(); // htmx binds a button to its address once, so this one is never morphed
      byId(id).querySelector("[hx-post]")?.remove();
      Idiomorph.morph(byId(id), next, { ignoreActiveValue: false });
      if (restore) byId(id).lastElementChild.before(restore);
      htmx.process(byId(id));
    }
    [byId("choose-old").value, byId("choose-new").value] = shownPair();
    if (drag) paint(drag.pair);
  }

  async function show(url, record = "pushState") {
    loading?.abort();
    const mine = (loading = new AbortController());
    byId("cmp-rows").ariaBusy = "true";
    try {
      const page = await fetchPage(url, mine.signal);
      if (record && url !== location.pathname) history[record](null, "", url);
      document.title = page.title;
      byId("cmp-title").replaceChildren(...page.getElementById("cmp-title").childNodes);
      byId("cmp-rows").replaceWith(page.getElementById("cmp-rows"));
      htmx.process(byId("cmp-rows"));
      updateControls(page);
      selectFromAddress();
      return true;
    } catch (error) {
      if (mine.signal.aborted) return false;
      showToast(error.said ?? toast.dataset.offline, error.isShutOut);
      byId("cmp-rows").ariaBusy = null;
      paint(shownPair());
      return false;
    } finally {
      if (loading === mine) loading = null;
    }
  }

  function choose(url) {
    stopReplay();
    show(url);
  }

  // New revisions lengthen the controls. The chosen pair and its rows are left alone.
  async function lookForRevisions() {
    const url = urlOf(shownPair());
    try {
      const page = await fetchPage(`${url}?known=${track.children.length}`);
      if (page && url === urlOf(shownPair())) updateControls(page);
    } catch (error) {
      if (error.isShutOut) showToast(error.said, true);
    }
  }
  const poller = setInterval(() => document.hidden || drag || loading || lookForRevisions(), POLL_MS);

  // ---------- The scrubber ----------
  function paint(pair) {
    const [from, to] = [Math.min(...pair), Math.max(...pair)];
    [...track.children].forEach(({ classList }, place) => {
      classList.toggle("from", place + 1 === from);
      classList.toggle("in", place + 1 > from && place + 1 <= to);
      classList.toggle("to", place + 1 === to);
    });
  }

  function numberAt(x) {
    const { left, width } = track.getBoundingClientRect();
    const count = track.children.length;
    return Math.max(1, Math.min(count, Math.ceil(((x - left) / width) * count)));
  }

  function showDragged() {
    clearTimeout(drag.timer);
    if (urlOf(drag.pair) === location.pathname && !loading) return;
    // One drag is one step for the Back button.
    show(urlOf(drag.pair), location.pathname === drag.began ? "pushState" : "replaceState");
  }

  function dragTo(x) {
    const number = numberAt(x + drag.offset);
    if (number === drag.pair[drag.end]) return;
    drag.pair[drag.end] = number;
    paint(drag.pair);
    clearTimeout(drag.timer);
    drag.timer = setTimeout(showDragged, DRAG_SETTLE_MS);
  }

  track.addEventListener("pointerdown", (event) => {
    if (event.button || event.ctrlKey || event.metaKey) return;
    stopReplay();
    const pair = shownPair();
    const held = event.target.closest(".from, .to");
    const box = held?.getBoundingClientRect();
    const end = Number(held ? held.matches(".to") : 2 * numberAt(event.clientX) >= pair[0] + pair[1]);
    drag = { pair, end, began: location.pathname, offset: held ? box.left + box.width / 2 - event.clientX : 0 };
    track.setPointerCapture(event.pointerId);
  });
  track.addEventListener("pointermove", (event) => drag && dragTo(event.clientX));
  track.addEventListener("pointerup", (event) => {
    if (!drag) return;
    dragTo(event.clientX);
    showDragged();
    drag = null;
  });
  track.addEventListener("pointercancel", () => {
    clearTimeout(drag?.timer);
    drag = null;
    paint(shownPair());
  });

  // ---------- Replay ----------
  function stopReplay() {
    replaying = null;
    replayButton.ariaPressed = "false";
    replayButton.textContent = replayButton.dataset.play;
  }

  async function replay() {
    const mine = (replaying = {});
    replayButton.ariaPressed = "true";
    replayButton.textContent = replayButton.dataset.stop;
    for (let number = 2; replaying === mine && number <= track.children.length; number++) {
      if (!(await show(urlOf([number - 1, number]), number === 2 ? "pushState" : "replaceState"))) break;
      await new Promise((resolve) => setTimeout(resolve, REPLAY_MS));
    }
    if (replaying === mine) stopReplay();
  }

  // ---------- Stepping through changes ----------
  function select(number) {
    const all = changes();
    const position = byId("position");
    current = Math.max(1, Math.min(all.length, number));
    all.forEach((row, place) => row.classList.toggle("current", place + 1 === current));
    const said = position.dataset.of.replace("{n}", current).replace("{count}", all.length);
    position.firstElementChild.textContent = all.length ? said : position.dataset.none;
    position.lastElementChild.textContent = all[current - 1]?.dataset.section ?? "";
    byId("previous-change").disabled = byId("next-change").disabled = !all.length;
    return all[current - 1];
  }

  function selectFromAddress() {
    select(Number(/^#c(\d+)/.exec(location.hash)?.[1] ?? 1));
  }

  function step(by) {
    stopReplay();
    const row = select(current + by);
    if (!row) return;
    history.replaceState(null, "", `#${row.id}`);
    row.focus({ preventScroll: true });
    row.scrollIntoView({ block: "start" });
  }

  function slide(by) {
    const pair = shownPair().map((number) => number + by);
    if (pair[0] >= 1 && pair[1] <= track.children.length) choose(urlOf(pair));
  }

  document.addEventListener("click", (event) => {
    const { target } = event;
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    const link = target.closest("#cmp-presets a, a[data-pair], .stop");
    const row = target.closest("[data-change]");
    if (link) {
      event.preventDefault();
      if (!(link.matches(".stop") && event.detail)) choose(link.pathname); // a pointer on the track is a drag
    } else if (target.closest("#replay")) replaying ? stopReplay() : replay();
    else if (target.closest("#previous-change")) step(-1);
    else if (target.closest("#next-change")) step(1);
    else if (row) select(Number(row.dataset.change));
  });
  document.addEventListener("change", ({ target }) => {
    if (target.matches(".side select")) choose(urlOf([byId("choose-old").value, byId("choose-new").value]));
  });
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest("input, textarea, dialog")) return;
    const actions = { n: () => step(1), p: () => step(-1), "[": () => slide(-1), "]": () => slide(1), escape: stopReplay };
    actions[event.key.toLowerCase()]?.();
  });
  // After an undo or a restore the reader stays here, and the later side moves to the revision that it made.
  // A decision on a whole redline leads back to the report.
  byId("main").addEventListener("htmx:beforeOnLoad", async (event) => {
    if (event.detail.xhr.status !== 204 || event.target.closest("#redline")) return;
    event.preventDefault();
    await lookForRevisions();
    choose(urlOf([shownPair()[0], track.children.length]));
  });
  addEventListener("popstate", () => {
    stopReplay();
    if (location.pathname === urlOf(shownPair()) && !loading) selectFromAddress();
    else show(location.pathname, null);
  });
  selectFromAddress();
})();
