"""Finds the sources that a loosely written name means."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from fnmatch import fnmatchcase
from typing import NamedTuple

from research.text.titles import split_status

_WORD = re.compile(r"\d+|[^\W\d_]+")
_SUFFIX = re.compile(r"\.[a-z][a-z0-9]{1,4}$", re.IGNORECASE)
_SUBTITLE = re.compile(r": | [-–—|] ")
_MOST_COMPARED = 3000


class Label(NamedTuple):
    address: str
    title: str


def plain(text: str) -> str:
    """Only the words, so that "PEP 8" is "pep-0008"."""
    words = _WORD.findall(unicodedata.normalize("NFKC", text).casefold())
    return " ".join(word.lstrip("0") or "0" for word in words)


def matching(name: str, labels: Sequence[Label]) -> list[int]:
    """The places of the labels that fit by the strictest rule that any fits."""
    name = name.strip().strip("\"'`“”<>")
    wanted, bare = plain(name), plain(_SUFFIX.sub("", name.rpartition("/")[2]))
    rules: list[Callable[[Label], bool]] = [
        lambda label: label.address == name,
        lambda label: "*" in name and fnmatchcase(label.address.casefold(), f"*{name.casefold()}"),
        lambda label: wanted in map(plain, _whole_names(label)),
        lambda label: wanted == plain(_SUBTITLE.split(label.title)[0]),
        lambda label: any(_holds(plain(part), wanted) for part in label),
        lambda label: set(wanted.split()) <= set(plain(" ".join(label)).split()),
        lambda label: bare == plain(_stem(label.address)),
        lambda label: _holds(wanted, plain(label.address)),
    ]
    found = ([place for place, label in enumerate(labels) if rule(label)] for rule in rules if wanted)
    return next(filter(None, found), [])


def nearest(name: str, labels: Sequence[Label], count: int = 4) -> list[Label]:
    named = {plain(part): label for label in labels[:_MOST_COMPARED] for part in label}
    close = get_close_matches(plain(name), named, 2 * count, cutoff=0.4)
    return list(dict.fromkeys(named[match] for match in close))[:count] or list(labels[:count])


def _whole_names(label: Label) -> tuple[str, ...]:
    return *label, label.address.rpartition("/")[2], _stem(label.address), split_status(label.title)[0]


def _stem(address: str) -> str:
    return _SUFFIX.sub("", address.rstrip("/").rpartition("/")[2])


def _holds(text: str, part: str) -> bool:
    """Some scripts have no spaces to mark a word's ends."""
    return f" {part} " in f" {text} " or (not part.isascii() and part in text)
