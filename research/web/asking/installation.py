"""The admin's page for the model, its prices and the limits on its use."""

import re
from typing import Any
from urllib.parse import urlsplit

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.debug import sensitive_post_parameters

from research.engine.endpoints import configured_endpoints, set_by_environment
from research.llm.services import OPENAI
from research.models import Installation
from research.operations.diagnosis import Result, builtin_model, try_models
from research.sources.web.scope import host_of
from research.web.guards import admin_view

_ENDPOINT = ("base_url", "new_key", "forget_key", "model", "fast_model")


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
    max_model_calls = forms.IntegerField(
        label=_("Model calls at once"), min_value=1, max_value=10_000, help_text=_("Over all runs and workers.")
    )
    max_runs_per_person = forms.IntegerField(
        label=_("Runs at once for each person"),
        min_value=0,
        max_value=10_000,
        help_text=_("Further ones queue. 0 is no limit."),
    )

    class Meta:
        model = Installation
        fields = (
            "base_url",
            "model",
            "fast_model",
            "input_price",
            "output_price",
            "max_model_calls",
            "max_runs_per_person",
        )
        labels = {"base_url": _("Base URL"), "model": _("Model"), "fast_model": _("Fast model")}
        help_texts = {
            "base_url": _("Any OpenAI-compatible endpoint. For OpenAI itself, a key alone is enough."),
            "fast_model": _("Optional: a cheaper one for questions, answers and checks."),
        }
        widgets = {
            "base_url": forms.TextInput({"placeholder": OPENAI.url, "autocomplete": "off"}),
            "model": forms.TextInput({"placeholder": OPENAI.model}),
        }

    def __init__(self, given: QueryDict | None) -> None:
        super().__init__(given, instance=Installation.current())
        self.has_key = bool(self.instance.api_key)
        if self.has_key:
            self.fields["new_key"].help_text = _("A key is stored. Leave this empty to keep it.")
        for name in _ENDPOINT:
            self.fields[name].disabled = set_by_environment()

    def clean_base_url(self) -> str:
        url = self.cleaned_data["base_url"].rstrip("/").removesuffix("/chat/completions")
        if url and (not host_of(url) or re.search(r"\s", url)):
            raise forms.ValidationError(_("This is not an address. Write one like http://localhost:11434/v1."))
        if url and ("@" in urlsplit(url).netloc or "?" in url):
            raise forms.ValidationError(_("Leave out any password or parameters. The key has its own field."))
        return url

    def clean_new_key(self) -> str:
        key = self.cleaned_data["new_key"].strip("\"'").removeprefix("Bearer ")
        if not re.fullmatch(r"[!-~]*", key):
            raise forms.ValidationError(_("A key has no spaces or special letters. Copy it again."))
        return key

    def clean(self) -> None:
        given, stored = self.cleaned_data, self.instance
        for name in ("input_price", "output_price"):
            given[name] = given.get(name) or 0
        if given.get("new_key") or given["forget_key"]:
            stored.api_key = given.get("new_key", "")
        elif self.has_key and (given.get("base_url", stored.base_url) or OPENAI.url) != (stored.base_url or OPENAI.url):
            self.add_error("new_key", _("The stored key is never sent to a new address. Type it again, or remove it."))


@admin_view("GET", "HEAD", "POST")
@sensitive_post_parameters("new_key")
def model_settings(request: HttpRequest) -> HttpResponse:
    form = InstallationForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        form.save()
        messages.success(request, _("Saved. The next model call uses these settings."))
        return redirect("model_settings")
    endpoints = configured_endpoints()
    context = {
        "tab": "settings",
        "form": form,
        "by_environment": set_by_environment(),
        "in_use": endpoints and {"model": endpoints.main.model, "host": endpoints.main.host},
        "builtin": None if endpoints else builtin_model(),
        "key_was_typed": bool(request.POST.get("new_key")),
    }
    return render(request, "installation/settings.html", context, status=400 if form.errors else 200)


@admin_view("POST")
@sensitive_post_parameters("new_key")
def try_connection(request: HttpRequest) -> HttpResponse:
    """Tries what is typed, without saving it."""
    form = InstallationForm(request.POST)
    if form.is_valid():
        results = try_models(configured_endpoints(form.instance))
    else:
        results = [Result(False, f"{field.label}: {error}") for field in form for error in field.errors]
    return render(request, "installation/results.html", {"results": results})
