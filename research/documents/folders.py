"""Mirrors the files and folders that `--docs` names as collections."""

from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, as_completed, wait
from hashlib import sha256
from pathlib import Path

from django.conf import settings
from filelock import FileLock

from research.documents.aside import Aside, ChildDied
from research.documents.disk import Listing, list_files, load
from research.documents.gaps import gaps_of
from research.documents.indexing import index_aside, update_index
from research.documents.originals import is_current, keep_original
from research.documents.texts import clear_readings, remove_upload, store_readings
from research.models import Collection, Upload, User
from research.sources.readers import read_isolated
from research.sources.reading import Reading, Unreadable
from research.text.messages import Message

Read = tuple[Upload, list[Reading]]
_NAMED_IN_A_NOTE = 5
_READERS = 2  # each may take as much memory as the readers' limit allows
_INTERRUPTED = Message("reading_unfinished", "Reading it has not finished. Name its folder with --docs again.")


def mirror(
    path: Path,
    owner: User | None,
    on_progress: Callable[[int, int], None] = lambda done, count: None,
    on_skip: Callable[[str], None] = lambda note: None,
) -> Collection:
    """Only the files that changed since the last time are read again."""
    path = path.expanduser().resolve()
    listing = list_files(path)
    with FileLock(settings.DATA_DIR / "mirror.lock"), Aside() as aside:
        collection = _collection_for(path, owner)
        _note_left_out(collection, listing)
        known = {upload.name: upload for upload in collection.uploads.all()}
        on_progress(0, len(listing.files))
        for done, read in enumerate(_read_all(listing.files, known), 1):
            if read:
                upload, readings = read
                if upload.name in known:
                    remove_upload(known[upload.name])
                upload.collection = collection
                _store(upload, readings, listing.files[upload.name], aside)
            on_progress(done, len(listing.files))
        update_index(collection.pk)
    for note in _notes(collection, listing):
        on_skip(note)
    return collection


def _collection_for(path: Path, owner: User | None) -> Collection:
    shown = str(path).encode(errors="backslashreplace").decode()
    known = Collection.objects.filter(path=shown, owner=owner).first()
    return known or Collection.objects.create(path=shown, owner=owner, name=(Path(shown).name or shown)[:200])


def _note_left_out(collection: Collection, listing: Listing) -> None:
    """Removes the rows of files that are gone or to be tried again, and gives each that is left out a row."""
    new = dict(listing.left_out)
    for upload in list(collection.uploads.all()):
        if upload.reason and new.get(upload.name) == upload.reason:
            del new[upload.name]
        elif upload.name not in listing.files or upload.state != Upload.State.READY:
            remove_upload(upload)
    refused = {"collection": collection, "size": 0, "state": Upload.State.REFUSED}
    Upload.objects.bulk_create(Upload(name=name, reason=reason, **refused) for name, reason in new.items())


def _read_all(files: dict[str, Path], known: dict[str, Upload]) -> Iterator[Read | None]:
    """As each is done. Few are read ahead, as their texts wait in memory."""
    with ThreadPoolExecutor(_READERS) as pool:
        running: set[Future[Read | None]] = set()
        try:
            for file in files.items():
                running.add(pool.submit(_read_if_changed, known, file))
                if len(running) > _READERS:
                    done, running = wait(running, return_when=FIRST_COMPLETED)
                    yield from (future.result() for future in done)
            yield from (future.result() for future in as_completed(running))
        finally:
            pool.shutdown(cancel_futures=True)


def _read_if_changed(known: dict[str, Upload], file: tuple[str, Path]) -> Read | None:
    name, path = file
    upload = Upload(name=name, size=0, state=Upload.State.REFUSED, reason=_INTERRUPTED)
    try:
        data = load(path)
        upload.digest, upload.size = sha256(data).hexdigest(), len(data)
        is_unchanged = name in known and known[name].digest == upload.digest and is_current(known[name])
        return None if is_unchanged else (upload, read_isolated(data, name))
    except Unreadable as refusal:
        upload.reason = str(refusal)
        return upload, []


def _store(upload: Upload, readings: list[Reading], path: Path, aside: Aside) -> None:
    upload.save()
    if not readings:
        return
    store_readings(upload, readings)
    try:
        index_aside(upload, aside)
    except (Unreadable, ChildDied) as failure:
        clear_readings(upload)
        upload.reason = str(failure) or _INTERRUPTED
    else:
        upload.state, upload.reason = Upload.State.READY, ""
    upload.save(update_fields=["state", "reason"])
    if not upload.reason:
        keep_original(upload, path)


def _notes(collection: Collection, listing: Listing) -> Iterator[str]:
    """All that was not read, now or earlier. Files with one cause share a line."""
    uploads = collection.uploads.all()
    gaps = gaps_of(uploads)
    causes: dict[tuple[str, str], list[str]] = {}
    for pk, name, reason in uploads.values_list("pk", "name", "reason"):
        if reason:
            causes.setdefault(("Skipped", reason), []).append(name)
        for member, cause in gaps.get(pk, []):
            causes.setdefault(("Not all was read of", cause), []).append(f"{name}#{member}" if member else name)
    for (verb, cause), names in causes.items():
        more = f" and {len(names) - _NAMED_IN_A_NOTE:,} more" if len(names) > _NAMED_IN_A_NOTE else ""
        yield f"{verb} {', '.join(names[:_NAMED_IN_A_NOTE])}{more}: {cause}"
    for name, twin in listing.twins.items():
        yield f"Skipped {name}: it is the same folder as “{twin}”, which is read."
