"""The front page: the ask form, above the library."""

from functools import partial
from typing import Any
from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.db.models import Count, Q
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils.text import Truncator
from django.views.decorators.http import require_http_methods, require_safe

from research.access import access_to, visible_collections
from research.documents.collections import delete_collection
from research.engine.endpoints import configured_endpoints
from research.engine.estimates import experience
from research.engine.uploads import add_files
from research.models import Collection, Query, Upload, User
from research.operations.diagnosis import builtin_model
from research.refusal import Refused
from research.runs.repeats import start_once
from research.runs.starting import Sourcing, start_research
from research.web.asking.form import AskForm, as_asked_before
from research.web.asking.names import DEPTH_NAMES
from research.web.guards import person
from research.web.library.listing import library_context

_NAME_CHARACTERS = 60
_REPORTS_OFFERED = 12


@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def home(request: HttpRequest) -> HttpResponse:
    form = _form(request, request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            return redirect(_start(person(request), form))
        except Refused as refusal:
            form.add_error(None, str(refusal))
    usable = Count("uploads", filter=~Q(uploads__state=Upload.State.REFUSED))
    collections = visible_collections(request.user).annotate(files=usable).order_by("-created")
    context = _figures(form) | {
        "tab": "library",
        "form": form,
        "collections": sorted(collections, key=lambda collection: str(collection.pk) not in form.chosen_collections),
        "endpoints": configured_endpoints(),
        "builtin": builtin_model() if form.builtin_model else None,
    }
    return render(request, "asking/home.html", library_context(request) | context, status=400 if form.errors else 200)


@login_required
@require_safe
def estimates(request: HttpRequest) -> HttpResponse:
    """The figures for the options as they are set just now."""
    form = _form(request, request.GET)
    form.full_clean()
    return render(request, "asking/figures.html", _figures(form) | {"replacing": True})


@login_required
@require_safe
def reports(request: HttpRequest) -> HttpResponse:
    """The latest that could be built on, apart from those that the form shows already."""
    form = _form(request, request.GET)
    others = form.finished.exclude(pk__in=[report.pk for report in form.chosen_reports])
    return render(request, "asking/reports.html", {"reports": others[:_REPORTS_OFFERED]})


def _form(request: HttpRequest, given: QueryDict | None) -> AskForm:
    builtin = configured_endpoints() is None
    shared: dict[str, Any] = {"user": request.user, "builtin_model": builtin}
    if given is not None:
        return AskForm(given, request.FILES, **shared)
    if request.GET.get("from"):
        return AskForm(initial=as_asked_before(_earlier(request), builtin), **shared)
    chosen = request.GET.getlist("collection")
    named = {"reports": request.GET.getlist("report"), "outline": request.GET.get("outline")}
    web = dict.fromkeys(("web", "web_is_preset"), not (chosen or named["reports"]))
    return AskForm(initial={"collections": chosen} | web | named, **shared)


def _earlier(request: HttpRequest) -> Query:
    try:
        return access_to(request.user, UUID(request.GET["from"])).query
    except ValueError as error:
        raise Http404 from error


def _figures(form: AskForm) -> dict[str, Any]:
    past = experience()
    options = {key: form.options(key) for key in DEPTH_NAMES}
    depths = {
        key: {"key": key, "name": name, "options": options[key], "estimate": past and past.estimate(options[key])}
        for key, name in DEPTH_NAMES.items()
    }
    return {"depths": list(depths.values()), "estimate": depths[form.chosen_depth]["estimate"]}


def _start(user: User, form: AskForm) -> Query:
    given = form.cleaned_data
    attached = []
    if given["attachments"]:
        name = Truncator(" ".join(given["question"].split())).chars(_NAME_CHARACTERS)
        attached.append(Collection.objects.create(owner=user, name=name, is_attachment=True))
        add_files(attached[0], given["attachments"])
    sourcing = Sourcing(
        form.uses_web, [*given["collections"], *attached], form.scope, given["must_read"], list(given["reports"])
    )
    fields = {name: form[name].data for name in form.fields if name != "attachments"}
    files = [list(collection.uploads.order_by("name").values_list("name", "digest")) for collection in attached]
    try:
        begin = partial(start_research, user, given["question"], form.options(), sourcing, form.caps)
        return start_once(user, [fields, files], begin)
    finally:
        for collection in attached:
            if not collection.queries.exists():
                delete_collection(collection)
