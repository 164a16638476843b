"""The list of collections, and the page of one."""

from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from research.access import Role, Visitor, owns, teams_of, visible_collections
from research.audit import Action, record
from research.documents.rights import Rights, decides_audience, rights_to
from research.library.deleting import erase_collection
from research.models import Collection, Team, Upload
from research.sources.readers.clutter import CLUTTER
from research.sources.readers.limits import MAX_BYTES, MAX_PAGES, MEGABYTE
from research.web.documents.files import file_list
from research.web.guards import person


class CollectionForm(forms.ModelForm):
    team = forms.ModelChoiceField(
        Team.objects.none(), label=_("Who can use it"), required=False, empty_label=_("Only you")
    )

    class Meta:
        model = Collection
        fields = ("name", "team")
        labels = {"name": _("Name")}
        error_messages = {"name": {"required": _("Give the collection a name.")}}

    def __init__(self, user: Visitor, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        team = self.fields["team"]
        assert isinstance(team, forms.ModelChoiceField)
        team.queryset = Team.objects.filter(Q(pk__in=teams_of(user, Role.EDITOR)) | Q(pk=self.instance.team_id))
        team.disabled = not (owns(user, self.instance) and decides_audience(user, self.instance))


@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def collections(request: HttpRequest) -> HttpResponse:
    given = request.POST if request.method == "POST" else None
    form = CollectionForm(request.user, given, instance=Collection(owner=person(request)))
    if form.is_valid():
        return _save(form)
    rows = visible_collections(request.user).select_related("team").order_by("name")
    counted = rows.annotate(
        ready=Count("uploads", filter=Q(uploads__state=Upload.State.READY)),
        pending=Count("uploads", filter=Q(uploads__state__in=Upload.PENDING)),
        refused=Count("uploads", filter=Q(uploads__state=Upload.State.REFUSED)),
    )
    context = {"tab": "documents", "form": form, "collections": counted}
    return render(request, "documents/collections.html", context, status=400 if form.errors else 200)


@login_required
@require_safe
def collection(request: HttpRequest, collection_id: UUID) -> HttpResponse:
    rights = rights_to(request.user, collection_id)
    return _page(request, rights, CollectionForm(request.user, instance=rights.collection))


@login_required
@require_POST
def change(request: HttpRequest, collection_id: UUID) -> HttpResponse:
    form = CollectionForm(
        request.user, request.POST, instance=rights_to(request.user, collection_id, Role.OWNER).collection
    )
    if form.is_valid():
        form.instance.is_attachment = False
        return _save(form)
    return _page(request, rights_to(request.user, collection_id), form)


@login_required
@require_http_methods(["GET", "POST"])
def delete(request: HttpRequest, collection_id: UUID) -> HttpResponse:
    doomed = rights_to(request.user, collection_id, Role.OWNER).collection
    if request.method == "GET":
        return render(request, "documents/delete.html", {"collection": doomed})
    erase_collection(doomed)
    messages.success(request, _("“%(name)s” is deleted. Reports keep what they quoted.") % {"name": doomed.name})
    return redirect("collections")


def _save(form: CollectionForm) -> HttpResponse:
    saved = form.save()
    if "team" in form.changed_data:
        record(Action.COLLECTION_SHARED, collection=saved.pk, team=saved.team)
    return redirect(saved)


def _page(request: HttpRequest, rights: Rights, form: CollectionForm) -> HttpResponse:
    limits = {"most_bytes": MAX_BYTES, "most_pages": MAX_PAGES, "most_megabytes": MAX_BYTES // MEGABYTE}
    context = {"tab": "documents", "form": form, "clutter": CLUTTER} | limits | file_list(request, rights)
    return render(request, "documents/collection.html", context, status=400 if form.errors else 200)
