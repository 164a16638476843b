// What every page shares: the dialog, menus, and a passing message when a request fails.
const dialog = document.getElementById("dialog");
const toast = document.getElementById("toast");
let toastTimer;

function showToast(text, lasting = false) {
  toast.textContent = text;
  (dialog.open ? dialog : document.body).append(toast); // an open dialog would cover it
  clearTimeout(toastTimer);
  if (!lasting) toastTimer = setTimeout(() => (toast.textContent = ""), 8000);
}

function closeMenus(except) {
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu === except;
}

const isSentToSignIn = (xhr) => new URL(xhr.responseURL).pathname === toast.dataset.signIn;

// The sign-in page comes with status 200, and would be swapped in as if it were the answer.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (isSentToSignIn(detail.xhr)) Object.assign(detail, { shouldSwap: false, isError: true });
});
document.addEventListener("htmx:responseError", ({ detail: { xhr } }) => {
  if (isSentToSignIn(xhr)) showToast(toast.dataset.signedOut, true);
  else showToast(xhr.status === 409 ? xhr.responseText : toast.dataset.failed);
});
document.addEventListener("htmx:sendError", () => showToast(toast.dataset.offline));
document.addEventListener("htmx:afterSwap", ({ detail }) => {
  if (detail.target === dialog && !dialog.open) dialog.showModal();
});
dialog.addEventListener("close", () => document.body.append(toast));
document.addEventListener("done", () => {
  dialog.close();
  closeMenus();
});
document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-close]")) dialog.close();
  closeMenus(target.closest(".menu"));
});
document.addEventListener("keydown", ({ key }) => key === "Escape" && closeMenus());

// A morph leaves alone what the reader has opened, typed or tabbed to, and whatever is marked data-keep.
Idiomorph.defaults.ignoreActiveValue = true;
Idiomorph.defaults.callbacks.beforeAttributeUpdated = (name) => !["open", "value", "tabindex"].includes(name);
Idiomorph.defaults.callbacks.beforeNodeMorphed = (node, next) =>
  !(node.dataset?.keep !== undefined && node.dataset.keep === next.dataset?.keep);
