// The settings page: a service fills in its address and models, and a listed model its field.
{
  const form = document.querySelector("form.installation");
  const OF_THE_MODEL = ["context_tokens", "input_price", "output_price", "fast_input_price", "fast_output_price"];

  form.addEventListener("change", ({ target }) => {
    const fields = form.elements;
    if (target.dataset.fills) fields[target.dataset.fills].value = target.value;
    if (target.id !== "service") return;
    const { url = "", model = "", fastModel = "" } = target.selectedOptions[0].dataset;
    [fields.base_url.value, fields.model.value, fields.fast_model.value] = [url, model, fastModel];
    for (const name of OF_THE_MODEL) fields[name].value = "";
    for (const id of ["models", "results"]) document.getElementById(id).replaceChildren();
  });
}
