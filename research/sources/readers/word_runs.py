"""Rewrites a part of a Word file so that its plain runs say what the page shows."""

import re

from lxml import etree
from lxml.etree import _Element

from research.sources.readers.equations import from_word
from research.sources.readers.symbols import as_drawn
from research.sources.readers.word_xml import Styles, W, is_on, new_run, remove, text_of, value

_WRAPPERS = ("fldSimple", "dir", "bdo", "ruby", "rubyBase")
_UNSEEN = ("vanish", "strike", "dstrike")
_LEAST_LIFT = 4  # half points; a smaller lift only lines text up


def show(part: _Element, styles: Styles) -> None:
    _lift_text_boxes(part)
    for element in list(part.iter(W + "rt", W + "sdt")):  # a reading aid, or a field's "Click here to enter text"
        if element.tag == W + "rt":
            remove(element)
        elif is_on(element.find(f"{W}sdtPr/{W}showingPlcHdr")):
            etree.strip_elements(element, W + "t")
    for run in list(part.iter(W + "r")):
        _show_run(run, styles.of_run(run))
    for name in ("oMathPara", "oMath"):
        for formula in list(part.iter(f"{{*}}{name}")):
            formula.getparent().replace(formula, new_run(from_word(formula)))
    for choices in list(part.iter(W + "ddList")):
        entries = [entry.get(W + "val", "") for entry in choices.iterfind(W + "listEntry")]
        chosen = int(value(choices, "result") or value(choices, "default") or 0)
        next(choices.iterancestors(W + "r")).addprevious(new_run("".join(entries[chosen : chosen + 1])))
    for space in part.iter(W + "cr", W + "ptab"):
        space.tag = W + "tab"
    etree.strip_tags(part, *(W + name for name in _WRAPPERS))


def _lift_text_boxes(part: _Element) -> None:
    """A shape is saved twice, for new programs and for old ones."""
    for choice in list(part.iter("{*}Choice")):
        if choice.find(f".//{W}drawing") is not None:
            both = choice.getparent()
            for child in list(choice):
                both.addprevious(child)
            remove(both)
    for box in reversed(list(part.iter(W + "txbxContent"))):
        if (paragraph := next(box.iterancestors(W + "p"), None)) is not None:
            for block in reversed(box):
                paragraph.addnext(block)


def _show_run(run: _Element, properties: dict[str, _Element]) -> None:
    if any(is_on(properties.get(W + name)) for name in _UNSEEN):
        for child in list(run):
            if child.tag not in (W + "fldChar", W + "commentReference"):
                remove(child)
        return
    if (fonts := properties.get(W + "rFonts")) is not None:
        for text in run.iterfind(W + "t"):
            text.text = as_drawn(text.text or "", fonts.get(W + "ascii") or fonts.get(W + "hAnsi", ""))
    for symbol in run.findall(W + "sym"):
        symbol.tag = W + "t"
        symbol.text = as_drawn(chr(max(32, int(symbol.get(W + "char", "20"), 16))), symbol.get(W + "font", ""))
    if place := _place(run, properties):
        etree.strip_elements(run, W + "rPr")
        run.insert(0, own := etree.Element(W + "rPr"))
        etree.SubElement(own, W + "vertAlign", {W + "val": place})


def _place(run: _Element, properties: dict[str, _Element]) -> str:
    """Raised or lowered, be it by a style or by hand. A note's mark is raised later."""
    if run.find(W + "t") is None:
        return ""
    if (stated := properties.get(W + "vertAlign")) is not None:
        return stated.get(W + "val", "")
    lift = properties[W + "position"].get(W + "val", "") if W + "position" in properties else ""
    is_lifted = lift.isdecimal() and int(lift) >= _LEAST_LIFT
    return "superscript" if is_lifted and re.fullmatch(r"[-−+]?\d{1,3}", text_of(run)) else ""
