"""A document's title and date as a person gave them, in the place of what its reader found."""

from collections.abc import Iterable
from datetime import date

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from research.models import Correction, Document, Upload
from research.refusal import Refused
from research.text.words import printable_line


@transaction.atomic
def correct(upload: Upload, part: str, changes: dict[str, str]) -> Document:
    """`changes` has a `title`, a `published` in ISO form, or both. An empty title brings back the one that was read."""
    is_ready = Upload.objects.select_for_update().filter(pk=upload.pk, state=Upload.State.READY).first()
    document = upload.documents.filter(external_id=part).first() if is_ready else None
    if document is None:
        raise Refused(_("The file holds no such document, or has not been read. List its documents again."))
    key = {"collection_id": upload.collection_id, "name": upload.name, "external_id": part}
    correction = Correction.objects.filter(**key).first() or Correction(**key, as_read=_fields_of(document))
    wanted = _fields_of(document) | changes
    wanted["title"] = printable_line(wanted["title"]) or correction.as_read["title"]
    correction.given = {name: value for name, value in wanted.items() if value != correction.as_read[name]}
    correction.digest = upload.digest
    correction.save()
    # Every machine's index follows the documents' ids, so a new id has this one indexed afresh.
    Document.objects.filter(pk=document.pk).delete()
    document.pk = None
    _set(document, wanted)
    document.save()
    return document


def apply_corrections(upload: Upload, documents: Iterable[Document]) -> None:
    """To documents about to be stored. A changed file that now says something else of itself is believed."""
    corrections = {row.external_id: row for row in corrections_of(upload)}
    for document in documents:
        if correction := corrections.get(document.external_id):
            found = _fields_of(document)
            if correction.digest != upload.digest:
                kept = [name for name in correction.given if found[name] == correction.as_read[name]]
                correction.given = {name: correction.given[name] for name in kept}
            correction.as_read, correction.digest = found, upload.digest
            correction.save()
            _set(document, found | correction.given)


def corrections_of(upload: Upload) -> QuerySet[Correction]:
    return Correction.objects.filter(collection=upload.collection_id, name=upload.name)


def _fields_of(document: Document) -> dict[str, str]:
    return {"title": document.title, "published": str(document.published or "")}


def _set(document: Document, fields: dict[str, str]) -> None:
    document.title = fields["title"]
    document.published = date.fromisoformat(fields["published"]) if fields["published"] else None
