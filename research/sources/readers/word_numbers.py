"""The numbers that Word puts before clauses and headings. A file stores only how to count them."""

import re

from lxml.etree import _Element

from research.sources.readers.counting import counted
from research.sources.readers.scripts import TICKED, UNTICKED
from research.sources.readers.symbols import as_drawn
from research.sources.readers.word_xml import Styles, W, is_on, new_run, text_of, value

_LEVELS = 9


class Numbering:
    def __init__(self, root: _Element, styles: Styles) -> None:
        self._styles = styles
        self._lists = {one.get(W + "numId"): one for one in root.iterfind(W + "num")}
        self._schemes = {one.get(W + "abstractNumId"): one for one in root.iterfind(W + "abstractNum")}
        self._counts: dict[_Element, dict[int, int]] = {}  # lists of one scheme count on from each other
        self._begun: set[tuple[str, int]] = set()

    def write_into(self, part: _Element) -> None:
        for properties in list(part.iterfind(f".//{W}p/{W}pPr")):
            is_gone = any(properties.find(f"{W}rPr/{W}{mark}") is not None for mark in ("del", "moveFrom"))
            has_text = text_of(properties.getparent())
            if is_gone or (not has_text and is_on(properties.find(f"{W}rPr/{W}vanish"))):
                continue
            if (label := self._next_label(properties)) and has_text:
                properties.addnext(new_run(f"{label} "))

    def _next_label(self, properties: _Element) -> str:
        styles = list(self._styles.lineage(value(properties, "pStyle")))
        stated = [properties.find(W + "numPr"), *(style.find(f"{W}pPr/{W}numPr") for style in styles)]
        name, place = (next(filter(None, (value(one, key) for one in stated)), "") for key in ("numId", "ilvl"))
        if (listing := self._lists.get(name)) is None or (scheme := self._scheme(listing)) is None:
            return ""
        levels = {_depth(one): one for one in [*scheme.iter(W + "lvl"), *listing.iter(W + "lvl")]}
        names = {style.get(W + "styleId") for style in styles}
        linked = (depth for depth, level in levels.items() if value(level, "pStyle") in names)
        if (depth := _integer(place, next(linked, 0))) not in levels:
            return ""
        starts = {at: _integer(value(level, "start"), 0) for at, level in levels.items()}
        counts = self._counts.setdefault(scheme, {})
        for override in listing.iterfind(W + "lvlOverride"):
            if start := value(override, "startOverride"):
                starts[at := _depth(override)] = _integer(start, 1)
                if at <= depth and (name, at) not in self._begun:
                    self._begun.add((name, at))
                    counts.pop(at, None)
        counts |= {at: counts.get(at, starts.get(at, 1)) for at in range(min(depth, _LEVELS))}
        counts[depth] = counts[depth] + 1 if depth in counts else starts[depth]
        for at in range(depth + 1, _LEVELS):
            if depth < _integer(value(levels.get(at), "lvlRestart"), at):
                counts.pop(at, None)
        return _label(levels, depth, counts)

    def _scheme(self, listing: _Element) -> _Element | None:
        scheme = self._schemes.get(value(listing, "abstractNumId"))
        if link := value(scheme, "numStyleLink"):
            return next((one for one in self._schemes.values() if value(one, "styleLink") == link), None)
        return scheme


def _label(levels: dict[int, _Element], depth: int, counts: dict[int, int]) -> str:
    level = levels[depth]
    pattern = value(level, "lvlText")
    if value(level, "numFmt") == "bullet":
        font = level.find(f"{W}rPr/{W}rFonts")
        bullet = as_drawn(pattern, "" if font is None else font.get(W + "ascii", ""))
        return bullet if bullet in (TICKED, UNTICKED, "☑", "✗") else ""

    def number(place: re.Match[str]) -> str:
        style = value(levels.get(at := int(place[1]) - 1), "numFmt")
        is_legal = is_on(level.find(W + "isLgl")) and style != "decimalZero"
        return "" if style == "none" else counted(counts.get(at, 1), "" if is_legal else style)

    return re.sub(r"%([1-9])", number, pattern).strip()


def _depth(level: _Element) -> int:
    return _integer(level.get(W + "ilvl", ""), 0)


def _integer(stated: str, otherwise: int) -> int:
    return int(stated) if stated.isdecimal() else otherwise
