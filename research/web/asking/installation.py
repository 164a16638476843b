"""The admin's page for the model, its prices and the limits on its use."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.debug import sensitive_post_parameters

from research.audit import Action, record
from research.engine.endpoints import configured_endpoints, set_by_environment
from research.llm import services
from research.llm.client import Client
from research.llm.endpoint import Endpoint
from research.llm.errors import ModelRefused, ModelUnavailable
from research.llm.prices import MILLION, Tariff, listing_of
from research.method.ports import BadReply
from research.operations.diagnosis import Result, builtin_model, try_models
from research.web.asking.installation_form import InstallationForm
from research.web.guards import admin_view


@admin_view("GET", "HEAD", "POST")
@sensitive_post_parameters("new_key")
def model_settings(request: HttpRequest) -> HttpResponse:
    form = InstallationForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        form.save()
        record(Action.SETTINGS_CHANGED, fields=", ".join(form.changed_data) or None)
        messages.success(request, _("Saved. The next model call uses these settings."))
        return redirect("model_settings")
    endpoints = configured_endpoints()
    address = endpoints.main.base_url if endpoints else services.OPENAI.url
    context = {
        "tab": "settings",
        "form": form,
        "services": services.SERVICES,
        "chosen": services.service_at(form.data.get("base_url") or address),
        "by_environment": set_by_environment(),
        "in_use": endpoints and {"model": endpoints.main.model, "host": endpoints.main.host},
        "listed": [_as_listed(endpoint) for endpoint in dict.fromkeys(endpoints or ())],
        "builtin": None if endpoints else builtin_model(),
        "key_was_typed": bool(request.POST.get("new_key")),
    }
    return render(request, "installation/settings.html", context, status=400 if form.errors else 200)


def _as_listed(endpoint: Endpoint) -> dict[str, Any]:
    if (listing := listing_of(endpoint)) is None:
        return {"model": endpoint.model}
    reading, writing = (f"{rate * MILLION:.3f}".removesuffix("0") for rate in Tariff(listing).rates)
    return {"model": endpoint.model, "reading": reading, "writing": writing}


@admin_view("POST")
@sensitive_post_parameters("new_key")
def try_connection(request: HttpRequest) -> HttpResponse:
    """Tries what is typed, without saving it."""
    form = InstallationForm(request.POST)
    results = try_models(configured_endpoints(form.instance)) if form.is_valid() else _mistakes(form)
    return render(request, "installation/results.html", {"results": results})


@admin_view("POST")
@sensitive_post_parameters("new_key")
def list_models(request: HttpRequest) -> HttpResponse:
    """Those of the endpoint that is typed, as suggestions for the two model fields."""
    form, names = InstallationForm(request.POST, needs_model=False), []
    if not form.is_valid():
        results = _mistakes(form)
    elif (endpoints := configured_endpoints(form.instance)) is None:
        results = [Result(False, _("Enter a base URL or a key first."))]
    else:
        try:
            names = Client(endpoints.main).model_names()
            results = [_found(names, endpoints.main.host)]
        except (ModelRefused, ModelUnavailable, BadReply) as error:
            results = [Result(False, str(error))]
    return render(request, "installation/models.html", {"results": results, "names": names})


def _found(names: list[str], host: str) -> Result:
    facts = {"host": host, "count": len(names)}
    if not names:
        advice = _("%(host)s lists no models. Check the base URL (it usually ends in /v1), or type the model's name.")
        return Result(False, advice % facts)
    return Result(
        True, ngettext("%(host)s lists %(count)d model.", "%(host)s lists %(count)d models.", len(names)) % facts
    )


def _mistakes(form: InstallationForm) -> list[Result]:
    return [Result(False, f"{field.label}: {error}") for field in form for error in field.errors]
