"""One file of a collection: its original, and the titles and dates of the documents in it."""

from uuid import UUID

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_safe

from research.access import Role
from research.audit import Action, record
from research.documents.corrections import correct, corrections_of
from research.documents.originals import download, has_original
from research.documents.rights import rights_to
from research.models import Upload
from research.refusal import Refused
from research.sources.readers.limits import LONGEST_TITLE

_DOCUMENTS_A_PAGE = 50


class CorrectionForm(forms.Form):
    part = forms.CharField(required=False, strip=False)
    title = forms.CharField(required=False, max_length=LONGEST_TITLE)
    published = forms.DateField(required=False, input_formats=["%Y-%m-%d"])


@login_required
@require_http_methods(["GET", "POST"])
def details(request: HttpRequest, collection_id: UUID, upload_id: int) -> HttpResponse:
    rights = rights_to(request.user, collection_id, Role.EDITOR if request.method == "POST" else Role.VIEWER)
    upload = get_object_or_404(rights.collection.uploads, pk=upload_id)
    if request.method == "POST":
        _save(request, upload)
        return redirect(request.get_full_path())
    documents = upload.documents.only("upload", "external_id", "title", "published").order_by("external_id", "pk")
    if part := request.GET.get("part", "").replace("\0", ""):
        documents = documents.filter(external_id=part)
    page = Paginator(documents, _DOCUMENTS_A_PAGE).get_page(request.GET.get("page"))
    as_read = {row.external_id: row.as_read for row in corrections_of(upload) if row.given}
    context = {
        "rights": rights,
        "upload": upload,
        "page": page,
        "rows": [(document, as_read.get(document.external_id)) for document in page],
        "has_original": has_original(upload.digest),
        "longest_title": LONGEST_TITLE,
    }
    return render(request, "documents/details.html", context | {"tab": "documents"})


@login_required
@require_safe
def original(request: HttpRequest, collection_id: UUID, upload_id: int) -> HttpResponseBase:
    upload = get_object_or_404(rights_to(request.user, collection_id).collection.uploads, pk=upload_id)
    response = download(upload.digest, upload.name)
    record(Action.DOWNLOADED, collection=collection_id, file=upload_id)
    return response


def _save(request: HttpRequest, upload: Upload) -> None:
    form = CorrectionForm(request.POST)
    try:
        if not form.is_valid():
            cure = _("Nothing was changed. Give a title of at most %(most)d characters, and a date such as 2024-03-31.")
            raise Refused(cure % {"most": LONGEST_TITLE})
        given = form.cleaned_data
        correct(upload, given["part"], {"title": given["title"], "published": str(given["published"] or "")})
    except Refused as refusal:
        messages.error(request, str(refusal))
    else:
        messages.success(request, _("Saved. Searches and later reports use this title and date."))
