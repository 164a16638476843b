"""Citation markers as models and people type them: [3], [3, 4], [3-5], 【3】, and [from 3, 4] for an inference."""

import re
from typing import NamedTuple

_NUMBERS = r"\d{1,4}(?:\s*(?:[,，、;–-]|and)\s*\d{1,4})*"
_MARKER_OR_CODE = re.compile(
    rf"`[^`]+`|[ \t]*(?<!\\)[\[【［]\^?(?:(?P<inferred>from)\s*|(?:facts?|sources?)\s*)?"
    rf"(?P<numbers>{_NUMBERS})[\]】］]",
    re.IGNORECASE,
)
# What would dangle without its marker: "Yes, [2], if", "It works, as shown in [2]."
_LEAD_IN = re.compile(r"(?:,|,? (?:as (?:seen|shown|stated|noted|described) in|according to))$")
_LONGEST_RANGE = 20


class Marker(NamedTuple):
    position: int  # in the text without its markers
    labels: tuple[str, ...]
    inferred: bool


def lift_markers(text: str) -> tuple[str, list[Marker]]:
    """Returns the text without its markers, and the markers."""
    plain, markers, read = "", [], 0
    for match in _MARKER_OR_CODE.finditer(text):
        if match["numbers"]:
            plain += text[read : match.start()]
            read = match.end()
            if text[read : read + 1] in (",", ".", ";"):
                plain = _LEAD_IN.sub("", plain)
            markers.append(Marker(len(plain), _labels(match["numbers"]), bool(match["inferred"])))
    return plain + text[read:], markers


def _labels(numbers: str) -> tuple[str, ...]:
    labels: list[int] = []
    for first, last in re.findall(r"(\d+)(?:\s*[–-]\s*(\d+))?", numbers):
        is_range = last and 0 < int(last) - int(first) <= _LONGEST_RANGE
        labels += range(int(first), int(last) + 1) if is_range else map(int, filter(None, (first, last)))
    return tuple(map(str, labels))
