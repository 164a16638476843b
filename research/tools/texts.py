"""Keeps the stored texts that were read last in memory. A digest's text never changes, so none can go stale."""

import threading
from collections import OrderedDict

from research.models import StoredText

_MOST_CHARACTERS = 40_000_000
_kept = OrderedDict[str, str]()
_lock = threading.Lock()


def text_of(digest: str) -> str:
    with _lock:
        if digest in _kept:
            _kept.move_to_end(digest)
            return _kept[digest]
    content = StoredText.objects.values_list("content", flat=True).get(pk=digest)
    keep_in_memory(digest, content)
    return content


def length_up_to(digest: str, most: int) -> int:
    """A shorter text is kept for `text_of`, and a longer one is not loaded."""
    if (content := _kept.get(digest)) is None:
        content = StoredText.stretch(digest, 0, most)
        if StoredText.digest_of(content) == digest:
            keep_in_memory(digest, content)
    return min(len(content), most)


def keep_in_memory(digest: str, content: str) -> None:
    with _lock:
        _kept[digest] = content
        size = sum(map(len, _kept.values()))
        while size > _MOST_CHARACTERS and len(_kept) > 1:
            size -= len(_kept.popitem(last=False)[1])
