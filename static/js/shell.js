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
  for (const menu of document.querySelectorAll(".menu[open]")) {
    if (menu === except) continue;
    if (menu.contains(document.activeElement)) menu.querySelector("summary").focus(); // or the keyboard loses its place
    menu.open = false;
  }
}

// A refusal that is meant for the reader comes as plain text.
const reasonIn = (xhr) => (xhr.getResponseHeader("Content-Type")?.startsWith("text/plain") ? xhr.responseText : null);
const isSentToSignIn = (xhr) => new URL(xhr.responseURL).pathname === toast.dataset.signIn;

// The sign-in page comes with status 200, and would be swapped in as if it were the answer.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (isSentToSignIn(detail.xhr)) Object.assign(detail, { shouldSwap: false, isError: true });
});
document.addEventListener("htmx:responseError", ({ detail: { xhr } }) => {
  if (isSentToSignIn(xhr)) showToast(toast.dataset.signedOut, true);
  else showToast(reasonIn(xhr) ?? toast.dataset.failed);
});
document.addEventListener("htmx:sendError", () => showToast(toast.dataset.offline));
document.addEventListener("htmx:afterSwap", ({ detail }) => {
  if (detail.target !== dialog || dialog.open) return;
  closeMenus();
  dialog.showModal();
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

// A toggle gives way to its opposite, on which the second click of a double click would land.
const DOUBLE_CLICK_MS = 600;
document.addEventListener("click", ({ target }) => {
  if (!target.closest("[data-toggle]")) return;
  document.body.classList.add("toggled");
  setTimeout(() => document.body.classList.remove("toggled"), DOUBLE_CLICK_MS);
});

// A form marked data-unsaved holds the question to ask before what was typed in it is lost.
function unsavedForm() {
  const form = dialog.open && dialog.querySelector("[data-unsaved]");
  const isTyped = (field) => field.value !== field.defaultValue;
  return form && (form.querySelector(".error") || [...form.querySelectorAll("textarea")].some(isTyped)) ? form : null;
}
function askBeforeClosing(event) {
  const form = unsavedForm();
  if (!form) return;
  event.preventDefault();
  if (confirm(form.dataset.unsaved)) dialog.close();
}
// On the key too, as a browser lets a page refuse only the first of several requests to close.
document.addEventListener("keydown", (event) => event.key === "Escape" && !event.isComposing && askBeforeClosing(event));
dialog.addEventListener("cancel", (event) => event.cancelable && askBeforeClosing(event));
addEventListener("beforeunload", (event) => unsavedForm() && !dialog.querySelector(".htmx-request") && event.preventDefault());

// A morph leaves alone what the reader has opened, typed or tabbed to, and whatever is marked data-keep.
Idiomorph.defaults.ignoreActiveValue = true;
Idiomorph.defaults.callbacks.beforeAttributeUpdated = (name) => !["open", "value", "tabindex"].includes(name);
Idiomorph.defaults.callbacks.beforeNodeMorphed = (node, next) =>
  !(node.dataset?.keep !== undefined && node.dataset.keep === next.dataset?.keep);

// The bell's count. Not through htmx, which would report every failure of a request that nobody made.
const RECOUNT_MS = 30_000;
async function recount() {
  const unread = document.getElementById("unread");
  if (!unread || document.hidden) return;
  const answer = await fetch(unread.dataset.url, { redirect: "manual" }).catch(() => null);
  if (answer?.ok) unread.innerHTML = await answer.text();
}
setInterval(recount, RECOUNT_MS);
document.addEventListener("visibilitychange", recount);
