"""Changing the text by hand."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from research.access import Access, Role
from research.drafts.draft import Draft
from research.drafts.edit import editable_text
from research.refusal import Refused
from research.runs.steering import edits
from research.web.guards import person, report_view
from research.web.steering.exchange import go_to, posted_number, to_live_page


@report_view(Role.EDITOR, ("GET", "POST"))
def edit_paragraph(request: HttpRequest, access: Access, block_id: str) -> HttpResponse:
    query = access.query
    context = {"query": query, "block_id": block_id}
    if request.method == "GET":
        revision = query.shown_revision
        draft = revision.draft if revision else Draft()
        text = editable_text(edits.block_in(draft, block_id), edits.numbers_in(query, draft))
        return render(request, "steering/editor.html", context | {"seen": revision and revision.number, "text": text})
    seen, text = posted_number(request, "revision"), request.POST.get("text", "")
    try:
        raced = edits.edit_paragraph(query.pk, seen, block_id, text, person(request))
    except Refused as refusal:  # shown in the dialog, which keeps what was typed
        return render(request, "steering/editor.html", context | {"seen": seen, "text": text, "error": refusal})
    return render(request, "steering/merged.html", context) if raced else to_live_page(request, query, block_id)


@report_view(Role.EDITOR, ("POST",))
def lock_paragraph(request: HttpRequest, access: Access, block_id: str) -> HttpResponse:
    lock = request.POST.get("locked") != "0"
    edits.lock_paragraph(access.query.pk, block_id, person(request), lock=lock)
    return render(request, "steering/lock.html", {"query": access.query, "block_id": block_id, "locked": lock})


@report_view(Role.EDITOR, ("POST",))
def undo_change(request: HttpRequest, access: Access) -> HttpResponse:
    old, new, change = (posted_number(request, name) for name in ("old", "new", "change"))
    edits.undo_change(access.query.pk, old, new, change, person(request))
    return go_to(request, access.query.get_absolute_url())


@report_view(Role.EDITOR, ("POST",))
def restore_revision(request: HttpRequest, access: Access, number: int) -> HttpResponse:
    edits.restore_revision(access.query.pk, number, person(request))
    return go_to(request, access.query.get_absolute_url())
