"""What OpenDocument's styles mean for the text: what is hidden, struck out or raised, and how clauses are numbered."""

import re
from html import escape

from lxml.etree import _Element

from research.sources.readers.markup import attribute, local, numeral, styled, tick
from research.sources.readers.symbols import as_drawn


class Styles:
    def __init__(self, roots: list[_Element]) -> None:
        styles = (style for root in roots for style in root.iter("{*}style"))
        self._styles = {attribute(style, "name"): style for style in styles}
        lists = [style for root in roots for style in root.iter("{*}list-style", "{*}outline-style")]
        self._lists = {attribute(style, "name") if local(style) == "list-style" else None: style for style in lists}
        self._looks: dict[str, dict[str, str]] = {"": {}}
        self._counts: dict[object, dict[int, int]] = {}  # by list, its id and its style

    def look(self, element: _Element) -> dict[str, str]:
        return self._look(attribute(element, "style-name"))

    def _look(self, name: str) -> dict[str, str]:
        if name not in self._looks and (style := self._styles.get(name)) is not None:
            self._looks[name] = {}  # ends a circle of parents
            groups = (*style.iterfind("{*}text-properties"), *style.iterfind("{*}drawing-page-properties"))
            own = {key.rpartition("}")[2]: value for group in groups for key, value in group.items()}
            own |= {"is-title": "true"} if name == "Title" else {}
            self._looks[name] = self._look(attribute(style, "parent-style-name")) | own
        return self._looks.get(name, {})

    def run(self, text: str | None, look: dict[str, str]) -> str:
        if not text or look.get("display") == "none":
            return ""
        position = look.get("text-position", "0").split()[0]
        rise = {"super": 1.0, "sub": -1.0}.get(position) or float(position.rstrip("%"))
        is_struck = look.get("text-line-through-style", "none") != "none"
        return styled(escape(as_drawn(text, look.get("font-name", ""))), rise=rise, is_struck=is_struck)

    def label(self, paragraph: _Element) -> str:
        """Its number or bullet. Paragraphs must come in their order, as this counts them."""
        item = paragraph.getparent()
        if local(item) == "list-item" and item.find("*") is paragraph:
            lists = list(paragraph.iterancestors("{*}list"))
            name = next(filter(None, (attribute(one, "style-name") for one in lists)), "")
            style, depth, counts = self._lists.get(name), len(lists), self._counts_of(lists[-1], name)
        elif local(paragraph) == "h" and attribute(paragraph, "is-list-header") != "true":
            item, style, counts = paragraph, self._lists.get(None), self._counts.setdefault(None, {})
            depth = int(attribute(paragraph, "outline-level", "1"))
        else:
            return ""
        levels = {int(attribute(level, "level", "1")): level for level in (style if style is not None else ())}
        first = {number: int(attribute(levels.get(number), "start-value", "1")) for number in range(1, depth + 1)}
        if stated := attribute(item.getparent(), "start-value"):
            first[depth] = int(stated)
        count = int(attribute(item, "start-value") or counts.get(depth, first[depth] - 1) + 1)
        kept = {number: counts.get(number, first[number]) for number in range(1, depth)} | {depth: count}
        counts.clear()
        counts.update(kept)
        level = levels.get(depth)
        if not attribute(level, "num-format"):
            return tick(
                re.sub("[\uf020-\uf0ff]", lambda sign: as_drawn(sign[0], "Wingdings"), attribute(level, "bullet-char"))
            )
        shown = range(max(depth - int(attribute(level, "display-levels", "1")), 0) + 1, depth + 1)
        numbers = (
            numeral(kept[number], form) for number in shown if (form := attribute(levels.get(number), "num-format"))
        )
        return attribute(level, "num-prefix") + ".".join(numbers) + attribute(level, "num-suffix")

    def _counts_of(self, outermost: _Element, style: str) -> dict[int, int]:
        if outermost not in self._counts:
            goes_on = attribute(outermost, "continue-numbering") == "true"
            earlier = (
                ("id", target) if (target := attribute(outermost, "continue-list")) else goes_on and ("style", style)
            )
            keys = (outermost, ("id", attribute(outermost, "id")), ("style", style))
            self._counts |= dict.fromkeys(keys, self._counts.get(earlier, {}))
        return self._counts[outermost]
