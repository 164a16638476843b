"""Collections, and the files in them."""

from datetime import date
from typing import Any, Literal
from uuid import UUID

from django.db.models import F
from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from ninja import File, Router, Status, UploadedFile
from ninja.errors import HttpError
from pydantic import BaseModel, Field

from research.access import Role, teams_of, visible_collections
from research.api.errors import answers
from research.api.fields import Given, Number, Text, Words
from research.api.guards import EDITOR, OWNER, Call
from research.audit import Action, record
from research.documents import collections
from research.documents.corrections import correct
from research.documents.gaps import gaps_of
from research.documents.originals import download
from research.engine.uploads import add_files
from research.library.deleting import erase_collection, erase_file
from research.models import Collection, Upload
from research.sources.readers.limits import LONGEST_TITLE

router = Router(tags=["Documents"])
_FILE = "/collections/{collection_id}/files/{upload_id}"
_BYTES = {"responses": {200: {"description": "The file", "content": {"application/octet-stream": {}}}}}


class NewCollection(Given):
    name: Words = Field(max_length=200)
    team_id: Number | None = Field(None, description="Left out for a private one")


class DocumentCollection(BaseModel):
    id: UUID
    name: str
    team_id: int | None


class StoredFile(BaseModel):
    id: int
    name: str
    size: int
    state: Literal[*Upload.State.values]  # type: ignore[valid-type]
    reason: str = Field(description="Why it was refused")
    gaps: list[str] = Field(description="What could not be read of a file that is ready")


class Described(BaseModel):
    part: str = Field(description="Its path within an archive or a mail, or its id in a corpus. Otherwise empty")
    title: str
    published: date | None


class Corrected(Given):
    part: Text = ""
    title: Text = Field("", max_length=LONGEST_TITLE, description="Empty for the title that was read")
    published: date | None = Field(None, description="Null for undated")


@router.get("/collections", response=answers(list[DocumentCollection]))
def list_collections(request: Call) -> Any:
    """The collections of documents that a run of yours can read."""
    return list(visible_collections(request.auth).values(*DocumentCollection.model_fields))


@router.post("/collections", response=answers(DocumentCollection, 201))
def create_collection(request: Call, new: NewCollection) -> Any:
    if new.team_id and not teams_of(request.auth, Role.EDITOR).filter(pk=new.team_id).exists():
        raise HttpError(422, "team_id: You are no owner or editor of such a team. /api/v1/teams lists yours.")
    made = Collection.objects.create(owner=request.auth, name=" ".join(new.name.split()), team_id=new.team_id)
    if made.team:
        record(Action.COLLECTION_SHARED, collection=made.pk, team=made.team)
    return Status(201, {"id": made.pk, "name": made.name, "team_id": made.team_id})


@router.delete("/collections/{collection_id}", response=answers(None, 204), auth=OWNER)
def delete_collection(request: Call, collection_id: UUID) -> Any:
    """Reports keep what they quoted."""
    erase_collection(request.collection)
    return Status(204, None)


@router.get("/collections/{collection_id}/files", response=answers(list[StoredFile]))
def list_files(request: Call, collection_id: UUID) -> Any:
    gaps = gaps_of(request.collection.uploads.all())
    files = request.collection.uploads.values(*StoredFile.model_fields.keys() - {"gaps"})
    return [{**file, "gaps": [gap.text for gap in gaps.get(file["id"], [])]} for file in files]


@router.post("/collections/{collection_id}/files", response=answers(list[StoredFile], 201), auth=EDITOR)
def upload_files(request: Call, collection_id: UUID, files: File[list[UploadedFile]]) -> Any:
    """Answers at once, with all the collection's files. They are read in the background, and a run waits for them.

    To keep the files' folders, send a field `paths` for each file, in the same order.
    """
    add_files(request.collection, files, request.POST.getlist("paths"))
    collections.keep(request.collection, request.auth)
    return Status(201, list_files(request, collection_id))


@router.delete(_FILE, response=answers(None, 204), auth=EDITOR)
def delete_file(request: Call, collection_id: UUID, upload_id: int) -> Any:
    """Reports keep what they quoted."""
    erase_file(get_object_or_404(request.collection.uploads, pk=upload_id))
    return Status(204, None)


@router.get(f"{_FILE}/original", response=answers(None), openapi_extra=_BYTES)
def download_file(request: Call, collection_id: UUID, upload_id: int) -> HttpResponseBase:
    """The file as it was uploaded. Version 0.1.0 kept none."""
    upload = get_object_or_404(request.collection.uploads, pk=upload_id)
    response = download(upload.digest, upload.name)
    record(Action.DOWNLOADED, collection=collection_id, file=upload_id)
    return response


@router.get(f"{_FILE}/documents", response=answers(list[Described]))
def list_documents(request: Call, collection_id: UUID, upload_id: int) -> Any:
    """One for most files; one for each file of an archive or row of a corpus."""
    documents = get_object_or_404(request.collection.uploads, pk=upload_id).documents
    return list(documents.order_by("external_id").values("title", "published", part=F("external_id")))


@router.patch(f"{_FILE}/documents", response=answers(Described), auth=EDITOR)
def correct_document(request: Call, collection_id: UUID, upload_id: int, given: Corrected) -> Any:
    """Changes the fields that you send. Searches and later reports follow."""
    upload = get_object_or_404(request.collection.uploads, pk=upload_id)
    changes = given.model_dump(exclude_unset=True, exclude={"part"})
    document = correct(upload, given.part, {name: str(value or "") for name, value in changes.items()})
    return {"part": given.part, "title": document.title, "published": document.published}
