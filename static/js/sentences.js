// Selecting a sentence, by mouse or keyboard, shows its evidence.
(() => {
  const card = document.getElementById("evidence-card");
  const panel = document.getElementById("evidence");
  const draft = () => document.getElementById("draft");
  const MARGIN = 12;
  let selectedId = null;
  let shownId = null;
  let shownAs = null;
  let whenShown = null;

  const appearance = (sentence) => sentence.textContent;
  const sentences = () => [...draft().querySelectorAll("[data-sentence]")];

  // The draft is one stop for Tab, or hundreds of sentences would stand between the keyboard and the evidence.
  function keepOneTabStop(selected) {
    const old = draft().querySelector('[data-sentence][tabindex="0"]');
    const stop = selected ?? old ?? sentences()[0];
    if (old) old.tabIndex = -1;
    if (stop) stop.tabIndex = 0;
  }

  function mark() {
    for (const old of draft().querySelectorAll(".selected")) old.classList.toggle("selected", old.id === selectedId);
    const sentence = document.getElementById(selectedId);
    sentence?.classList.add("selected");
    keepOneTabStop(sentence);
    document.getElementById("evidence-hint").hidden = Boolean(selectedId);
    return sentence;
  }

  function select(id, then = uncover) {
    selectedId = id;
    whenShown = then;
    const sentence = mark();
    if (!sentence) return card.replaceChildren();
    shownAs = appearance(sentence);
    htmx.ajax("GET", `${draft().dataset.evidence}${id}/`, { source: card, target: card }).catch(() => {});
  }

  // On a phone the evidence lies over the lower part of the page.
  const isCovering = () => getComputedStyle(panel).position === "fixed";

  function uncover() {
    const box = document.getElementById(selectedId)?.getBoundingClientRect();
    if (!box || !isCovering()) return void panel.parentElement.scrollTo(0, 0);
    const covered = box.bottom + MARGIN - panel.getBoundingClientRect().top;
    if (covered > 0) scrollBy(0, Math.min(covered, box.top - MARGIN));
  }

  function enterEvidence() {
    uncover();
    card.focus({ preventScroll: true });
  }

  function goTo(sentence) {
    if (!sentence?.matches("[data-sentence]")) return;
    sentence.focus();
    select(sentence.id);
  }

  function step(by) {
    const all = sentences();
    const from = all.findIndex((each) => (selectedId ? each.id === selectedId : each === document.activeElement));
    goTo(from < 0 ? all.find((each) => each.getBoundingClientRect().top >= 0) : all[from + by]);
  }

  // htmx has a request wait for the one before it, whose sentence is no longer wanted by then.
  card.addEventListener("htmx:beforeSwap", ({ detail }) => {
    if (detail.target !== card) return;
    // A late repeat of the card that is shown would take the focus from a reader who has moved into it.
    const isRepeat = detail.requestConfig.elt === card && shownId === selectedId && card.querySelector(":focus");
    if (isRepeat || !detail.pathInfo.requestPath.endsWith(`/${selectedId}/`)) detail.shouldSwap = false;
    else shownId = selectedId;
  });
  card.addEventListener("htmx:afterSwap", ({ target }) => target === card && whenShown?.());

  document.addEventListener("click", (event) => {
    const pointer = event.target.closest("[data-select]");
    const sentence = event.target.closest("#draft [data-sentence]");
    if (pointer) {
      event.preventDefault();
      goTo(document.getElementById(pointer.dataset.select));
    } else if (sentence) select(sentence.id);
    else if (event.target.closest(".close-evidence, .dock a")) select(null);
  });
  document.addEventListener("focusin", ({ target }) => target.id === "follow-up" && isCovering() && select(null));

  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    if (key === "Escape" && card.contains(target)) return document.getElementById(selectedId)?.focus();
    if (target.closest("input, textarea, select, dialog")) return;
    const isOnSentence = target.matches("#draft [data-sentence]") && !event.shiftKey;
    if (key === "j" || (isOnSentence && key === "ArrowRight")) step(1);
    else if (key === "k" || (isOnSentence && key === "ArrowLeft")) step(-1);
    else if (key === "Escape") select(null);
    else if (isOnSentence && (key === "Enter" || key === " ")) {
      event.preventDefault();
      select(target.id, enterEvidence);
    }
  });

  // A new revision keeps the selection, and the card follows the sentence unless the reader is typing in it.
  document.addEventListener("updated", () => {
    const sentence = mark();
    if (!selectedId || card.querySelector("textarea:focus, textarea:not(:placeholder-shown)")) return;
    if (!sentence) select(null);
    else if (appearance(sentence) !== shownAs) {
      shownId = null; // so that it is no repeat
      select(sentence.id, card.contains(document.activeElement) ? () => card.focus({ preventScroll: true }) : null);
    }
  });

  keepOneTabStop();
  goTo(document.getElementById(location.hash.slice(1)));
})();
