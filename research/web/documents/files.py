"""A collection's files: adding, listing, previewing and deleting them."""

from collections import Counter
from itertools import pairwise
from typing import Any
from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db.models import Case, When
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from research.access import Role
from research.documents.collections import keep
from research.documents.gaps import gaps_of, with_gaps
from research.documents.rights import Rights, rights_to
from research.engine.uploads import add_files
from research.library.deleting import erase_file
from research.models import Document, StoredText, Upload
from research.refusal import Refused
from research.web.guards import refused

_FILES_A_PAGE = 100
_PREVIEW_CHARACTERS = 20_000
_PREVIEW_ROWS = 20
_MOST_URGENT_FIRST = (Upload.State.REFUSED, Upload.State.READING, Upload.State.WAITING)  # then files with gaps


def file_list(request: HttpRequest, rights: Rights) -> dict[str, Any]:
    uploads = rights.collection.uploads.all()
    counts = Counter(uploads.values_list("state", flat=True))
    lacking = with_gaps(uploads).values("upload")
    ranks = (When(state=state, then=rank) for rank, state in enumerate(_MOST_URGENT_FIRST))
    urgency = Case(When(pk__in=lacking, then=len(_MOST_URGENT_FIRST)), *ranks, default=len(_MOST_URGENT_FIRST) + 1)
    page = Paginator(uploads.order_by(urgency, "name", "pk"), _FILES_A_PAGE).get_page(request.GET.get("page"))
    gaps = gaps_of(uploads.filter(pk__in=[upload.pk for upload in page]))
    return {
        "rights": rights,
        "collection": rights.collection,
        "page": page,
        "rows": [(upload, [gap.text for gap in gaps.get(upload.pk, [])]) for upload in page],
        "lacking": lacking.distinct().count(),
        "ready": counts[Upload.State.READY],
        "refused": counts[Upload.State.REFUSED],
        "pending": sum(counts[state] for state in Upload.PENDING),
    }


@login_required
@require_http_methods(["GET", "POST"])
def files(request: HttpRequest, collection_id: UUID) -> HttpResponse:
    if request.method == "GET":
        return render(request, "documents/files.html", file_list(request, rights_to(request.user, collection_id)))
    collection = rights_to(request.user, collection_id, Role.EDITOR).collection
    try:
        add_files(collection, request.FILES.getlist("files"), request.POST.getlist("paths"))
    except Refused as refusal:
        return refused(str(refusal))
    keep(collection, request.user)
    return HttpResponse(status=204) if "HX-Request" in request.headers else redirect(collection)


@login_required
@require_safe
def preview(request: HttpRequest, collection_id: UUID, upload_id: int) -> HttpResponse:
    upload = get_object_or_404(rights_to(request.user, collection_id).collection.uploads, pk=upload_id)
    room, shown = _PREVIEW_CHARACTERS, []
    for document in upload.documents.order_by("pk")[:_PREVIEW_ROWS]:
        if room <= 0:
            break
        text = StoredText.stretch(document.text_id, 0, room + 1)
        shown.append({"document": document, "pages": _pages(document, text[:room])})
        room -= len(text)
    count = upload.documents.count()
    context = {"upload": upload, "shown": shown, "count": count, "is_cut": room < 0 or count > len(shown)}
    return render(request, "documents/preview.html", context)


@login_required
@require_POST
def delete(request: HttpRequest, collection_id: UUID, upload_id: int) -> HttpResponse:
    rights = rights_to(request.user, collection_id, Role.EDITOR)
    if upload := rights.collection.uploads.filter(pk=upload_id).first():
        erase_file(upload)
    return render(request, "documents/files.html", file_list(request, rights))


def _pages(document: Document, text: str) -> list[str]:
    starts = [start for start in document.page_starts if start < len(text)] or [0]
    return [text[start:end].strip() for start, end in pairwise([*starts, len(text)])]
