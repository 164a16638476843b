// Arranges the plan under review, clears a sent instruction, and opens the result of one's own follow-up or refresh.
(() => {
  const bar = () => document.getElementById("steering");
  let refreshBefore = null; // while a refresh begun here runs: the one that had finished before it
  let sectionsBefore = null; // until the section of a follow-up asked here appears
  let isSteer = false; // the text in the box was begun during a run, which may have ended since
  const sections = () => [...document.querySelectorAll("#draft > section")];

  const planActions = {
    up: (row) => row.previousElementSibling && row.after(row.previousElementSibling),
    down: (row) => row.nextElementSibling && row.before(row.nextElementSibling),
    remove(row) {
      const neighbour = row.nextElementSibling ?? row.previousElementSibling;
      (neighbour?.querySelector("[name=title]") ?? document.querySelector("[data-plan=add]")).focus();
      row.remove();
    },
    add() {
      const list = document.getElementById("plan-sections");
      list.append(document.getElementById("new-section").content.cloneNode(true));
      list.lastElementChild.querySelector("[name=title]").focus();
    },
  };

  document.addEventListener("click", ({ target }) => {
    const button = target.closest("[data-plan]");
    if (button) planActions[button.dataset.plan](button.closest("li"));
  });

  document.addEventListener("keydown", (event) => {
    const { target, key } = event;
    // Enter in a field would start the research with the plan half edited.
    if (key === "Enter" && target.matches("#plan-review input")) event.preventDefault();
    if (key === "Enter" && (event.ctrlKey || event.metaKey)) target.closest(".editor, #plan-review")?.requestSubmit();
  });

  document.addEventListener("input", ({ target }) => {
    if (target.id === "instruction") isSteer = Boolean(target.value) && (isSteer || !("followsUp" in target.form.dataset));
  });
  document.addEventListener("htmx:configRequest", ({ detail: { elt, parameters } }) => {
    if (elt.id === "steer" && (isSteer || !("followsUp" in elt.dataset))) parameters.only_steer = "1";
  });

  document.addEventListener("htmx:beforeRequest", ({ detail: { elt, xhr } }) => {
    if (elt.id === "refresh") refreshBefore = bar().dataset.refreshed ?? "";
    if (elt.id === "steer" && "followsUp" in elt.dataset) sectionsBefore = sections().map(({ id }) => id);
    // Not htmx:afterRequest, because a push may have replaced the element by then.
    xhr.addEventListener("loadend", () => {
      const accepted = xhr.status === 204;
      if (elt.id === "steer" && (accepted || xhr.status === 409)) isSteer = false; // sent again, it is a follow-up
      if (elt.id === "steer" && accepted) document.getElementById("steer")?.reset();
      if (elt.id === "steer" && !accepted) sectionsBefore = null;
      if (elt.id === "refresh" && !accepted) refreshBefore = null;
    });
  });

  document.addEventListener("updated", () => {
    const added = sectionsBefore && sections().findLast(({ id }) => !sectionsBefore.includes(id));
    if (!added) return;
    sectionsBefore = null;
    added.scrollIntoView();
  });

  document.addEventListener("updated", () => {
    const { refreshed, outcome } = bar().dataset;
    if (refreshBefore === null || !refreshed || refreshed === refreshBefore) return;
    refreshBefore = null;
    const isTyping = dialog.open || document.activeElement.value;
    if (!isTyping) location.assign(outcome);
  });
})();
