"""Word's markup: names, properties through styles, and new runs."""

from collections.abc import Iterator

from lxml import etree
from lxml.etree import _Element

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_OFF = ("0", "false", "off")


def value(element: _Element | None, name: str) -> str:
    """The value of a property of an element. One that is only switched on has "1"."""
    found = None if element is None else element.find(W + name)
    return "" if found is None else found.get(W + "val", "1")


def is_on(setting: _Element | None) -> bool:
    return setting is not None and setting.get(W + "val") not in _OFF


def new_run(text: str) -> _Element:
    run = etree.Element(W + "r")
    etree.SubElement(run, W + "t").text = text
    return run


def new_paragraph(text: str) -> _Element:
    paragraph = etree.Element(W + "p")
    paragraph.append(new_run(text))
    return paragraph


def text_of(element: _Element) -> str:
    parts = element.iter(*(W + name for name in ("t", "p", "tab", "ptab", "br")))
    return " ".join("".join(part.text or "" if part.tag == W + "t" else " " for part in parts).split())


def remove(element: _Element) -> None:
    if (parent := element.getparent()) is not None:
        parent.remove(element)


class Styles:
    def __init__(self, root: _Element) -> None:
        self._by_id = {style.get(W + "styleId"): style for style in root.iter(W + "style")}
        self._of_runs: dict[tuple[str, str], dict[str, _Element]] = {}

    def lineage(self, name: str) -> Iterator[_Element]:
        """A style, then those that it is based on."""
        seen = set()
        while name in self._by_id and name not in seen:
            seen.add(name)
            yield self._by_id[name]
            name = value(self._by_id[name], "basedOn")

    def of_run(self, run: _Element) -> dict[str, _Element]:
        """Its properties by name: its own, over its style's, over its paragraph's style's."""
        own, paragraph = run.find(W + "rPr"), next(run.iterancestors(W + "p"), None)
        key = value(own, "rStyle"), value(None if paragraph is None else paragraph.find(W + "pPr"), "pStyle")
        if key not in self._of_runs:
            styles = [style for name in key for style in self.lineage(name)]
            self._of_runs[key] = {one.tag: one for style in reversed(styles) for one in style.iterfind(f"{W}rPr/*")}
        return self._of_runs[key] | {one.tag: one for one in ([] if own is None else own)}
