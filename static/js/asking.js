// The ask form: Ctrl+Enter asks, and one click starts one run.
{
  const form = document.getElementById("ask-form");
  const button = document.getElementById("ask");
  const { attachments, question, web, web_is_preset: preset } = form.elements;

  attachments.addEventListener("change", () => {
    if (attachments.files.length > form.dataset.mostFiles) {
      attachments.value = "";
      showToast(form.dataset.tooMany);
    }
  });
  // Queries draw on what is read. So the first document switches the web off, and ticking it again shows why.
  const hasDocuments = () => Boolean(attachments.files.length || form.querySelector(":is([name=collections], [name=reports]):checked"));
  let hadDocuments = hasDocuments();
  function noteSources({ target }) {
    if (target === web) preset.value = "";
    else if (hasDocuments() && (preset.value || !hadDocuments)) web.checked = false;
    else if (preset.value) web.checked = true;
    form.classList.toggle("with-documents", (hadDocuments = hasDocuments()));
  }
  form.addEventListener("change", noteSources);
  addEventListener("pageshow", (event) => ((hadDocuments = hasDocuments()), noteSources(event)));
  question.addEventListener("keydown", ({ key, ctrlKey, metaKey, isComposing }) => {
    if (key === "Enter" && (ctrlKey || metaKey) && !isComposing) button.click();
  });
  // The browser can point at a wrong number only if it is on show.
  form.addEventListener("invalid", () => (document.getElementById("more-options").open = true), true);
  form.addEventListener("submit", () => (button.disabled = true));
  addEventListener("pageshow", () => (button.disabled = false));
}
