"""Finds texts that are copies of one another, so that a press release counts once however many sites carry it."""

import re
import unicodedata
import zlib
from heapq import nsmallest

from research.text.words import UNSPACED

SKETCH_SIZE = 256
_RUN = 4  # words; two writers seldom share many runs this long, and an edit spoils only four
_SHARED = 0.5  # of the shorter text's runs
_SHARED_OF_LONGER = 0.2  # a long report that quotes a release is a source of its own
_NEARLY_ALL = 0.9
_SHORTEST_COPY = 300  # characters; shorter texts on one pattern look alike without being copies
_STRETCH = re.compile(r".{1,200000}\S*", re.DOTALL)  # so that a book's words are never all in memory
_WORD = re.compile(rf"[{UNSPACED}\u0e00-\u0eff]|[^\W{UNSPACED}\u0e00-\u0eff]+")  # Thai and Lao have no spaces either


def fingerprint(text: str) -> list[int]:
    """The smallest hashes of the text's runs of words: a sample that is the same wherever the runs are."""
    sketch: list[int] = []
    words: list[str] = []
    for stretch in _STRETCH.finditer(text):
        words = words[1 - _RUN :] + _WORD.findall(unicodedata.normalize("NFKC", stretch[0]).casefold())
        runs = zip(*(words[start:] for start in range(min(_RUN, len(words)))), strict=False)
        # A checksum is linear in its input; multiplying breaks that, so that the smallest are a fair sample.
        hashes = {zlib.crc32(" ".join(run).encode()) * 0x9E3779B1 & 0xFFFFFFFF for run in runs}
        sketch = nsmallest(SKETCH_SIZE, hashes.union(sketch))
    return sketch


def fingerprint_if_long(text: str) -> list[int]:
    return fingerprint(text) if len(text) >= _SHORTEST_COPY else []


def are_nearly_same(a: list[int], b: list[int]) -> bool:
    return len(set(a).intersection(b)) >= _NEARLY_ALL * max(len(a), len(b))


def may_hold_a_copy(pooled: set[int], sketch: list[int]) -> bool:
    """One quick look for several texts, whose fingerprints are `pooled`."""
    return len(pooled.intersection(sketch)) >= _SHARED_OF_LONGER * len(sketch)


def are_copies(a: list[int], b: list[int]) -> bool:
    shared = len(set(a).intersection(b))
    if not shared or shared < _SHARED_OF_LONGER * max(len(a), len(b)):
        return False
    # A full sketch says nothing of hashes above its last, so both are compared only up to there.
    ceiling = min((sketch[-1] for sketch in (a, b) if len(sketch) == SKETCH_SIZE), default=2**32)
    return shared >= _SHARED * min(sum(value <= ceiling for value in sketch) for sketch in (a, b))
