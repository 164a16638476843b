"""Mirrors the files and folders that `--docs` names as collections."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from hashlib import sha256
from pathlib import Path

from django.conf import settings
from filelock import FileLock

from research.documents.disk import list_files, load
from research.documents.indexing import update_index
from research.documents.originals import is_current, keep_original
from research.documents.texts import remove_upload, store_readings
from research.models import Collection, Upload, User
from research.sources.readers import read_isolated
from research.sources.reading import Reading, Unreadable
from research.text.messages import Message

_FILES_A_BATCH = 32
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
    files, notes = list_files(path)
    for note in notes:
        on_skip(note)
    with FileLock(settings.DATA_DIR / "mirror.lock"):
        collection = _collection_for(path, owner)
        for upload in list(collection.uploads.all()):
            if upload.name not in files or upload.state != Upload.State.READY:
                remove_upload(upload)
        _read_all(collection, list(files.items()), on_progress, on_skip)
        update_index(collection.pk)
    return collection


def _collection_for(path: Path, owner: User | None) -> Collection:
    shown = str(path).encode(errors="backslashreplace").decode()
    known = Collection.objects.filter(path=shown, owner=owner).first()
    return known or Collection.objects.create(path=shown, owner=owner, name=(Path(shown).name or shown)[:200])


def _read_all(
    collection: Collection,
    files: list[tuple[str, Path]],
    on_progress: Callable[[int, int], None],
    on_skip: Callable[[str], None],
) -> None:
    known = {upload.name: upload for upload in collection.uploads.all()}
    paths = dict(files)
    with ThreadPoolExecutor(_READERS) as pool:
        for start in range(0, len(files), _FILES_A_BATCH):
            on_progress(start, len(files))
            changed = filter(None, pool.map(partial(_read_if_changed, known), files[start : start + _FILES_A_BATCH]))
            stored = [_store(collection, upload, readings, known.get(upload.name)) for upload, readings in changed]
            for upload in stored:
                if upload.reason:
                    on_skip(f"Skipped {upload.name}: {upload.reason}")
                else:
                    keep_original(upload, paths[upload.name])
            if stored:
                update_index(collection.pk)


def _read_if_changed(known: dict[str, Upload], file: tuple[str, Path]) -> tuple[Upload, list[Reading]] | None:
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


def _store(collection: Collection, upload: Upload, readings: list[Reading], earlier: Upload | None) -> Upload:
    if earlier:
        remove_upload(earlier)
    upload.collection = collection
    upload.save()
    if readings:
        store_readings(upload, readings)
        upload.state, upload.reason = Upload.State.READY, ""
        upload.save(update_fields=["state", "reason"])
    return upload
