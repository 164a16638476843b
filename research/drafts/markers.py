"""Citation markers as models and people type them: [3], [F3, F4], [3-5], 【3】, and [from 3, 4] for an inference."""

import re
from typing import NamedTuple

from research.text.inline import VERBATIM

_LABELS = r"F?\d{1,4}(?:(?:\s*(?:[,，、;–—&-]|,? ?and)\s*F?|\s+F)\d{1,4})*"
MARKER = rf"[\[【［](?i:\^? ?(?:(?:from|see|facts?|sources?):?\s*)?{_LABELS}(?:†[^\]】\n]*)? ?)[\]】］]"
_RUN = rf"{MARKER}(?:[ \t]*(?:[,，、;–-]|,? ?and)?[ \t]*{MARKER})*"
# What only wraps the markers goes with them: "(see [3], [4])", "**[3]**".
_MARKERS = re.compile(
    rf"{VERBATIM}|(?<![ \t])[ \t]*(?P<run>[(（](?i:(?:see|from|facts?|findings?|sources?):? ?)?{_RUN}[)）]"
    rf"|(?<![^\s.。])\*\*{_RUN}\*\*|<sup>{_RUN}</sup>|{_RUN})"
)
# What would dangle without its marker, and says nothing: "Yes, [2], if", "It works, as shown in [2]."
_ASIDE = re.compile(r",(?: as (?:per|(?:seen|shown|stated|noted|described) in))?$")
# Here the marker is a noun, and the words before it matter: "According to [2], it works as described in [3]."
_ATTRIBUTION = re.compile(r"\b(?:according to|as (?:seen|shown|given|\w+ed) (?:in|by))$", re.IGNORECASE)
_LONGEST_LEAD_IN = 40
_LONGEST_RANGE = 20


class Marker(NamedTuple):
    position: int  # in the text without its markers
    labels: tuple[str, ...]
    inferred: bool


def lift_markers(text: str) -> tuple[str, list[Marker]]:
    """Returns the text without its markers, and the markers. One in code or after a backslash is text."""
    plain, markers, read = "", [], 0
    for match in _MARKERS.finditer(text):
        if not match["run"]:
            continue
        plain += text[read : match.start()]
        read = match.end()
        if text[read : read + 1] in (",", ".", ";"):
            plain = _mended(plain)
        for marker in re.findall(MARKER, re.sub(r"\][–-]\[(?=F?\d)", "-", match["run"])):
            markers.append(Marker(len(plain), _labels(marker), "from" in marker.lower()))
    return plain + text[read:], markers


def _mended(text: str) -> str:
    head, tail = text[:-_LONGEST_LEAD_IN], text[-_LONGEST_LEAD_IN:]
    return head + _ATTRIBUTION.sub(r"\g<0> the source", _ASIDE.sub("", tail))


def _labels(marker: str) -> tuple[str, ...]:
    labels: list[int] = []
    for first, last in re.findall(r"(\d+)(?:\s*[–—-]\s*[Ff]?(\d+))?", marker.partition("†")[0]):
        is_range = last and 0 < int(last) - int(first) <= _LONGEST_RANGE
        labels += range(int(first), int(last) + 1) if is_range else map(int, filter(None, (first, last)))
    return tuple(map(str, labels))
