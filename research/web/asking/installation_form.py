"""What an admin may type on the settings page."""

import re
from typing import Any
from urllib.parse import urlsplit

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from research.engine.endpoints import set_by_environment
from research.llm import services
from research.models import Installation
from research.sources.web.scope import host_of

_ENDPOINT = ("base_url", "new_key", "forget_key", "model", "fast_model", "context_tokens")
_PRICES = ("input_price", "output_price", "fast_input_price", "fast_output_price")
_LONGEST_NAME = 200


def _price(label: Any) -> forms.DecimalField:
    return forms.DecimalField(label=label, required=False, min_value=0, max_digits=10, decimal_places=4)


class InstallationForm(forms.ModelForm):
    """The stored key is no field of this form, so no page can show it."""

    new_key = forms.CharField(
        label=_("API key"),
        required=False,
        max_length=1000,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )
    forget_key = forms.BooleanField(label=_("Remove the stored key"), required=False)
    input_price = _price(_("Dollars for a million input tokens"))
    output_price = _price(_("Dollars for a million output tokens"))
    fast_input_price = _price(_("The same for the fast model's input"))
    fast_output_price = _price(_("The same for the fast model's output"))
    context_tokens = forms.IntegerField(
        label=_("Window, in tokens"),
        required=False,
        min_value=2000,
        max_value=100_000_000,
        help_text=_("Optional. Left empty, it is the listed one, or is learnt from the server."),
    )
    max_model_calls = forms.IntegerField(
        label=_("Model calls at once"), min_value=1, max_value=10_000, help_text=_("Over all runs and workers.")
    )

    class Meta:
        model = Installation
        fields = (
            "base_url",
            "model",
            "fast_model",
            "context_tokens",
            *_PRICES,
            "max_model_calls",
        )
        labels = {"base_url": _("Base URL"), "model": _("Model"), "fast_model": _("Fast model")}
        help_texts = {
            "base_url": _("Any OpenAI-compatible endpoint. For OpenAI itself, a key alone is enough."),
            "fast_model": _("Optional: a cheaper one for questions, answers and checks."),
        }
        widgets = {
            "base_url": forms.TextInput({"placeholder": services.OPENAI.url, "autocomplete": "off"}),
        }

    def __init__(self, given: QueryDict | None, *, needs_model: bool = True) -> None:
        super().__init__(given, instance=Installation.current())
        self.needs_model, self.has_key = needs_model, bool(self.instance.api_key)
        for name in _PRICES:
            self.initial[name] = f"{price.normalize():f}" if (price := self.initial[name]) else ""
        if self.has_key:
            self.fields["new_key"].help_text = _("A key is stored. Leave this empty to keep it.")
        for name in _ENDPOINT:
            self.fields[name].disabled = set_by_environment()

    def clean_base_url(self) -> str:
        if not (pasted := services.trimmed(self.cleaned_data["base_url"])):
            return ""
        url = services.base_url(pasted)
        if not host_of(url) or re.search(r"\s", url):
            raise forms.ValidationError(_("This is not an address. Write one like http://localhost:11434/v1."))
        if "@" in urlsplit(url).netloc or "?" in url:
            raise forms.ValidationError(_("Leave out any password or parameters. The key has its own field."))
        if url.lower() == services.AZURE.url.lower():
            raise forms.ValidationError(_("Paste your own resource's endpoint, as Azure's portal shows it."))
        return url

    def clean_new_key(self) -> str:
        key = services.bare_key(self.cleaned_data["new_key"])
        if not re.fullmatch(r"[!-~]*", key):
            raise forms.ValidationError(_("A key has no spaces or special letters. Copy it again."))
        return key

    def clean(self) -> None:
        given, stored = self.cleaned_data, self.instance
        given |= {name: given.get(name) or 0 for name in _PRICES}
        if set_by_environment():
            return
        url = given.get("base_url", stored.base_url)
        if given.get("new_key") or given["forget_key"]:
            stored.api_key = given.get("new_key", "")
        elif self.has_key and len({services.base_url(one, stored.api_key) for one in (url, stored.base_url)}) > 1:
            self.add_error("new_key", _("The stored key is never sent to a new address. Type it again, or remove it."))
        if given.get("model") == "" and given.get("base_url"):
            given["model"] = services.deployment_in(self.data["base_url"])[:_LONGEST_NAME]
            service = services.service_at(url)
            if self.needs_model and not given["model"] and not (service and service.model):
                self.add_error("model", _("Name the model, or at Azure the deployment. “List the models” may help."))
