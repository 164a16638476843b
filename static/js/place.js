// Keeps the reader's place, selection and focus through an update. A morph moves nodes about, which ends a selection in
// them and defeats the browser's own scroll anchoring.
(() => {
  let landmarks = [];
  let selected = null;
  let focused = null;

  function inView(selector) {
    const placed = [...document.querySelectorAll(selector)].map((node) => [node, node.getBoundingClientRect()]);
    return placed.filter(([, box]) => box.bottom > 0 && box.top < innerHeight).map(([node, box]) => [node, box.top]);
  }

  function remember() {
    const isReading = document.getElementById("draft-title").getBoundingClientRect().bottom < 0;
    // On a phone the panels follow the draft, and may be all that is in view.
    landmarks = isReading ? [...inView("#draft :is(h2, [data-sentence], .closing li)"), ...inView(".rail")] : [];
    focused = document.activeElement;
    const selection = getSelection();
    const ends = [selection.anchorNode, selection.anchorOffset, selection.focusNode, selection.focusOffset];
    selected = selection.isCollapsed ? null : { ends, text: String(selection) };
  }

  function restorePlace() {
    const [node, top] = landmarks.find(([node]) => node.isConnected) ?? [];
    const drift = node ? node.getBoundingClientRect().top - top : 0;
    if (Math.abs(drift) >= 1) scrollBy(0, drift);
  }

  function restoreSelection() {
    if (!selected || String(getSelection()) === selected.text) return;
    const [anchor, start, focus, end] = selected.ends;
    const holds = (node, offset) => node.isConnected && offset <= (node.length ?? node.childNodes.length);
    if (holds(anchor, start) && holds(focus, end)) getSelection().setBaseAndExtent(...selected.ends);
  }

  // Pause and Resume take each other's place.
  function restoreFocus() {
    const toggle = "#pause, #resume";
    if (!focused?.isConnected && focused?.matches(toggle)) document.querySelector(toggle)?.focus({ preventScroll: true });
  }

  function markSectionInPlan() {
    const section = inView("#draft > section").findLast(([, top]) => top < innerHeight / 3)?.[0];
    for (const link of document.querySelectorAll("#plan a")) {
      link.ariaCurrent = link.hash === `#${section?.id}` ? "location" : null;
    }
  }

  addEventListener("scroll", markSectionInPlan);
  document.documentElement.style.overflowAnchor = "none";
  document.addEventListener("updating", remember);
  document.addEventListener("updated", () => {
    restorePlace();
    restoreSelection();
    restoreFocus();
    markSectionInPlan();
  });
})();
