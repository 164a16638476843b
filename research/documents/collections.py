"""Takes files into a collection, and deletes files and collections."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from hashlib import sha256
from itertools import chain, repeat
from pathlib import PurePath
from uuid import UUID

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.utils.translation import gettext as _
from filelock import Timeout

from research.access import Visitor, owns
from research.documents.indexing import drop_deleted
from research.documents.originals import is_current
from research.documents.storage import bytes_path, discard_all
from research.documents.texts import remove_upload
from research.models import Collection, Pass, Query, Status, Upload
from research.models.queries import UNDER_WAY
from research.sources.readers.limits import check_size
from research.sources.reading import Unreadable
from research.text.messages import Message
from research.text.words import printable

_LONGEST_PATH = 1000


def receive(collection: Collection, files: Iterable[UploadedFile], paths: Sequence[str] = ()) -> None:
    """Keeps each file for a worker to read. One that the collection has already, unchanged, is left alone.

    `paths` are the files' names within their folder, in order, as a form's file names lose theirs.
    """
    names: set[str] = set()
    for file, path in zip(files, chain(paths, repeat("")), strict=False):
        name = _apart_from(names, _tidied(path) or _tidied(file.name or "") or _("Unnamed"))
        if "/" in name:  # the same file, as version 0.1.0 named it
            collection.uploads.filter(name=name.replace("/", " › ")).update(name=name)
        names.add(name)
        upload = Upload(collection=collection, name=name, size=file.size or 0)
        _keep_bytes(upload, file)
        same_name = collection.uploads.filter(name=name)
        for refused in same_name.filter(state=Upload.State.REFUSED):
            remove_upload(refused)
        latest = same_name.last()
        if latest and latest.digest == upload.digest and is_current(latest):
            bytes_path(upload).unlink()
        else:
            upload.save()


def keep(collection: Collection, adder: Visitor) -> None:
    """Files that came with a question outlive its report once someone has added to them."""
    joint = {} if owns(adder, collection) else {"is_joint": True}
    Collection.objects.filter(pk=collection.pk).update(is_attachment=False, **joint)


def delete_file(upload: Upload) -> None:
    remove_upload(upload)
    if upload.state != Upload.State.REFUSED and not Upload.objects.filter(collection=upload.collection_id).exists():
        _tell_runs(upload.collection_id)
    with suppress(Timeout):  # the next search brings the index up to date too
        drop_deleted(upload.collection_id, patience=1)


def delete_collection(collection: Collection) -> None:
    _tell_runs(collection.pk)
    for upload in list(collection.uploads.all()):
        remove_upload(upload)
    Collection.objects.filter(pk=collection.pk).delete()
    discard_all(collection.pk)


def _tell_runs(collection_id: UUID) -> None:
    """Or they would take it that the documents hold nothing more."""
    reading = Pass.objects.filter(query__collections=collection_id, status__in=(*UNDER_WAY, Status.FAILED))
    for research_pass in reading.exclude(kind__in=(Pass.Kind.CHECK, Pass.Kind.REVISE)).only("query"):
        with suppress(Query.DoesNotExist), transaction.atomic():
            Query.lock(research_pass.query_id)
            research_pass.wishes.create(kind="bereft")


def _keep_bytes(upload: Upload, file: UploadedFile) -> None:
    path, digest = bytes_path(upload), sha256()
    try:
        check_size(upload.size)
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("wb") as kept:
            for chunk in file.chunks():
                kept.write(chunk)
                digest.update(chunk)
        upload.digest = digest.hexdigest()
    except Unreadable as refusal:
        upload.state, upload.reason = Upload.State.REFUSED, str(refusal)
    except OSError as error:
        upload.state = Upload.State.REFUSED
        upload.reason = Message(
            "file_not_stored", "The server could not store it (%(cause)s). Tell an admin.", cause=error.strerror
        )
        if path.exists():
            path.unlink()


def _tidied(path: str) -> str:
    """It is only ever a name, never a place on disk."""
    parts = (" ".join(part.splitlines()).strip() for part in printable(path).replace("\\", "/").split("/"))
    return "/".join(part for part in parts if part not in ("", ".", ".."))[-_LONGEST_PATH:]


def _apart_from(taken: set[str], name: str) -> str:
    """Two files of one name that come together are two files, not two versions of one."""
    suffix = PurePath(name).suffix
    numbered = (f"{name.removesuffix(suffix)} ({number}){suffix}" for number in range(2, len(taken) + 2))
    return next(candidate for candidate in (name, *numbered) if candidate not in taken)
