// Arranges the plan under review, clears a sent instruction, and opens the result of one's own refresh.
(() => {
  const bar = () => document.getElementById("steering");
  let refreshBefore = null; // while a refresh begun here runs: the one that had finished before it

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

  document.addEventListener("htmx:beforeRequest", ({ detail: { elt, xhr } }) => {
    if (elt.id === "refresh") refreshBefore = bar().dataset.refreshed ?? "";
    // Not htmx:afterRequest, because a push may have replaced the element by then.
    xhr.addEventListener("loadend", () => {
      const accepted = xhr.status === 204;
      if (elt.id === "steer" && accepted) document.getElementById("steer")?.reset();
      if (elt.id === "refresh" && !accepted) refreshBefore = null;
    });
  });

  document.addEventListener("updated", () => {
    const { refreshed, outcome } = bar().dataset;
    if (refreshBefore === null || !refreshed || refreshed === refreshBefore) return;
    refreshBefore = null;
    const isTyping = dialog.open || document.activeElement.value;
    if (!isTyping) location.assign(outcome);
  });
})();
