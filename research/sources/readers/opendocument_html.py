"""OpenDocument's elements as HTML."""

import re
from html import escape

from lxml.etree import _Element

from research.sources.readers.markup import attribute, cell, joined_runs, local, mathml, remark, table
from research.sources.readers.opendocument_styles import Styles
from research.sources.readers.scripts import TICKED, UNTICKED

_SILENT = {"tracked-changes", "forms", "page-number", "page-count", "binary-data", "hidden-text", "number", "desc"}
_SILENT |= {"title", "creator", "date", "creator-initials", "covered-table-cell"}
_ROWS = "*[local-name()='table-row'] | *[starts-with(local-name(), 'table-')]/*[local-name()='table-row']"
_MOST_REPEATS = 100


class Converter:
    def __init__(self, parts: dict[str, _Element]) -> None:
        self.parts = parts
        self.styles = Styles([parts[name] for name in ("styles.xml", "content.xml") if name in parts])
        self.look = self.styles.look
        self.controls = {attribute(one, "id"): one for one in parts["content.xml"].iterfind(".//{*}form/*")}
        self.notes: list[str] = []
        self.objects = 0

    def html(self, element: _Element, look: dict[str, str] | None = None) -> str:
        kind, look = local(element), (look or {}) | self.look(element)
        is_field = kind in ("title", "creator", "date", "hidden-text") and "xmlns:text" in element.tag
        is_hidden = attribute(element, "display") == "none" or attribute(element, "is-hidden") == "true"
        if (kind in _SILENT and not is_field) or is_hidden or kind.endswith(("-source", "-decls")):
            return ""
        match kind:
            case "p" | "h":
                if any(attribute(one, "is-hidden") == "true" for one in element.iterfind("{*}hidden-paragraph")):
                    return ""
                tag = "h2" if kind == "h" or look.get("is-title") else "p"
                label, inner = self.styles.label(element), joined_runs(self._inner(element, look))
                is_shown = re.sub(r"<del>.*?</del>|<[^>]*>", "", inner).strip()
                return f"<{tag}>{escape(label) if is_shown else ''} {inner}</{tag}>"
            case "s" | "tab" | "line-break":
                return " "
            case "table":
                return self._table(element)
            case "note":
                mark = escape(element.findtext("{*}note-citation", ""))
                self.notes.append(f"<p>[{mark}] {self._line(element.find('{*}note-body'))}</p>")
                return f"[{mark}]"
            case "annotation":
                self.notes.append(
                    f"<p>{escape(remark(element.findtext('{*}creator', ''), '')) + self._line(element)}</p>"
                )
                return ""
            case "object" | "object-ole":
                return self._object(element)
            case "control":
                return self._control(self.controls.get(attribute(element, "control")))
            case "fieldmark":
                values = {attribute(one, "name"): attribute(one, "value") for one in element}
                if "CHECKBOX" in attribute(element, "type"):
                    return f" {TICKED if values.get('Checkbox_Checked') == 'true' else UNTICKED} "
                return ""
            case "ruby":
                return self._inner(element[0], look)
            case "math":
                return mathml(element)
        return self._inner(element, look)

    def _inner(self, element: _Element, look: dict[str, str]) -> str:
        pieces = [self.styles.run(element.text, look)]
        for child in element:
            pieces += [self.html(child, look), self.styles.run(child.tail, look)]
        return "".join(pieces)

    def _line(self, element: _Element) -> str:
        return re.sub(r"</?p>", " ", self._inner(element, {}))

    def _table(self, element: _Element) -> str:
        rows = []
        for row in element.xpath(_ROWS):
            cells = [
                cell(
                    self._inner(one, {}), *(attribute(one, f"number-{way}-spanned", "1") for way in ("columns", "rows"))
                )
                * _repeats(one, "columns")
                for one in row.iterfind("{*}table-cell")
            ]
            rows += [cells] * _repeats(row, "rows")
        return table(rows)

    def _object(self, element: _Element) -> str:
        """A formula, a chart or a sheet, which is a document within the document."""
        path = attribute(element, "href").removeprefix("./").rstrip("/")
        root = self.parts.get(f"{path}/content.xml", element)
        if (formula := next(root.iter("{*}math"), None)) is not None:
            return mathml(formula)
        tables = list(root.iter("{*}table"))
        self.objects += not tables
        titles = " ".join("".join(title.itertext()) for title in root.iterfind(".//{*}title/{*}p"))
        return f"<p>{escape(titles)}</p>" + "".join(map(self._table, tables))

    def _control(self, control: _Element | None) -> str:
        if control is not None and local(control) in ("checkbox", "radio"):
            is_ticked = (
                attribute(control, "current-state") == "checked" or attribute(control, "current-selected") == "true"
            )
            return f" {TICKED if is_ticked else UNTICKED} {escape(attribute(control, 'label'))} "
        chosen = (
            one for one in (control if control is not None else ()) if attribute(one, "current-selected") == "true"
        )
        value = attribute(control, "current-value") or ", ".join(attribute(one, "label") for one in chosen)
        return f" {escape(value)} "


def _repeats(element: _Element, way: str) -> int:
    return min(int(attribute(element, f"number-{way}-repeated", "1")), _MOST_REPEATS)
