// The box beside a finished report: what is selected for it, where it is sent, and what opens when that is done.
(() => {
  const composer = () => document.getElementById("composer");
  const sections = () => [...document.querySelectorAll("#draft > section")];
  let awaited = null; // the number of the entry that was begun here
  let isSteering = false; // a steer is on its way, and may yet be accepted
  let sectionsBefore = null; // until a new section that was asked for here appears

  function choose(blocks) {
    if (!composer()) return;
    composer().elements.selected.value = blocks.map(({ id }) => id).join(" ");
    const chosen = document.getElementById("chosen");
    chosen.hidden = !blocks.length;
    const words = blocks[0]?.cloneNode(true);
    for (const mark of words?.querySelectorAll(".sr, .cite, .sign") ?? []) mark.remove();
    chosen.querySelector("q").textContent = words?.textContent ?? "";
    document.getElementById("send-question").classList.toggle("primary", !blocks.length);
    document.getElementById("send-revision").classList.toggle("primary", Boolean(blocks.length));
  }

  // A selection made by triple click ends at the very start of the next block, which is not meant.
  function overlaps(range, block) {
    if (!range.intersectsNode(block)) return false;
    const shared = new Range();
    shared.selectNodeContents(block);
    if (block.contains(range.startContainer)) shared.setStart(range.startContainer, range.startOffset);
    if (block.contains(range.endContainer)) shared.setEnd(range.endContainer, range.endOffset);
    return Boolean(shared.toString().trim());
  }

  // It outlives a click in the box, and goes with a click in the report.
  document.addEventListener("selectionchange", () => {
    const selection = getSelection();
    const draft = document.getElementById("draft");
    if (!selection.rangeCount || !draft.contains(selection.anchorNode)) return;
    choose([...draft.querySelectorAll(".block")].filter((block) => overlaps(selection.getRangeAt(0), block)));
  });

  function showGrounds(sentence) {
    const entry = sentence.closest(".exchange");
    const grounds = entry.querySelector(".grounds");
    const isShown = grounds.dataset.of === sentence.id && grounds.hasChildNodes();
    grounds.dataset.of = isShown ? "" : sentence.id;
    markAnswers();
    if (isShown) return grounds.replaceChildren();
    const address = `${sentence.closest("[data-evidence]").dataset.evidence}${sentence.id}/`;
    htmx.ajax("GET", address, { source: grounds, target: grounds }).catch(() => {});
  }

  function markAnswers() {
    for (const sentence of document.querySelectorAll(".exchange [data-sentence]")) {
      sentence.tabIndex = 0;
      const { of } = sentence.closest(".exchange").querySelector(".grounds").dataset;
      sentence.classList.toggle("selected", of === sentence.id);
    }
  }

  document.addEventListener("click", ({ target }) => {
    const sentence = target.closest(".exchange [data-sentence]");
    const block = target.closest("[data-revise]")?.dataset.revise;
    const isReused = target.closest("[data-reuse]");
    const isUnselected = target.closest("[data-unselect]");
    if (sentence) showGrounds(sentence);
    if (isUnselected) choose([]);
    if (isReused) composer().elements.instruction.value = target.closest(".exchange").querySelector("q").textContent;
    if (block) {
      document.querySelector(".close-evidence").click();
      choose([document.getElementById(block)].filter(Boolean));
    }
    if (block || isReused || isUnselected) composer().elements.instruction.focus();
  });

  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (target.matches(".exchange [data-sentence]") && (key === "Enter" || key === " ")) showGrounds(target);
    else if (target.id === "follow-up" && key === "Enter" && !event.shiftKey && !event.isComposing) {
      target.form.requestSubmit(target.form.querySelector(".primary"));
    } else return;
    event.preventDefault();
  });

  document.addEventListener("htmx:configRequest", ({ detail }) => {
    if (detail.elt.id !== "composer") return;
    const button = detail.triggeringEvent.submitter;
    detail.path = button?.getAttribute("formaction") ?? detail.path;
    if (button?.id === "send-section") sectionsBefore = sections().map(({ id }) => id);
  });

  document.addEventListener("htmx:beforeRequest", ({ detail: { elt, xhr } }) => {
    if (elt.id === "steer") {
      isSteering = true;
      xhr.addEventListener("loadend", () => {
        isSteering = false;
        takeOverSteer();
      });
    }
    if (!elt.closest("#conversation")) return;
    // Not htmx:afterRequest, because a push may have replaced the element by then.
    xhr.addEventListener("loadend", () => {
      if (xhr.status !== 204) return void (sectionsBefore = null);
      awaited = xhr.getResponseHeader("X-Entry") ?? awaited;
      if (elt.id === "composer") {
        elt.reset();
        choose([]);
      }
      follow();
    });
  });

  // What was typed to steer a run that has since ended is offered back here.
  function takeOverSteer() {
    const steer = document.querySelector("#steer[hidden] #instruction");
    if (isSteering || !steer?.value || !composer()) return;
    const box = composer().elements.instruction;
    box.value = [box.value, steer.value].filter(Boolean).join(" ");
    steer.value = "";
    box.focus();
  }

  function follow() {
    takeOverSteer();
    markAnswers();
    const added = sectionsBefore && sections().findLast(({ id }) => !sectionsBefore.includes(id));
    if (added) {
      sectionsBefore = null;
      added.scrollIntoView();
    }
    const { redline } = document.getElementById(`exchange-${awaited}`)?.dataset ?? {};
    if (!redline) return;
    awaited = null;
    const isTyping = dialog.open || [...document.querySelectorAll("textarea")].some((box) => box.offsetParent && box.value);
    if (!isTyping) location.assign(redline);
  }

  document.addEventListener("updated", follow);
  markAnswers();
})();
