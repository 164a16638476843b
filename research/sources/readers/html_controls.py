"""Tick boxes, filled fields and the pictures that stand for a table's "yes" and "no", as text."""

import re

from lxml.html import HtmlElement

from research.sources.readers.html_text import replace, text_after, text_before
from research.sources.readers.scripts import TICKED, UNTICKED

_TYPED = ("text", "number", "date", "email", "tel", "url", "month", "time")
_ANSWERS = ".//input[@checked] | .//option[@selected] | .//input[@value != ''][not(@type) or @type = 'text']"
_ICONS = {
    "✓": re.compile(r"(?<![a-z])(check(mark)?|tick|yes)(?![a-z])"),
    "✗": re.compile(r"(?<![a-z])(cross|times|xmark|no(?![-_][a-z])|(?:bi|icon|lucide)-x)(?![a-z])"),
}
_AS_PROSE = {"form": "div", "fieldset": "div", "legend": "p", "label": "span"}


def write_controls(tree: HtmlElement) -> None:
    """A form is content if it was filled in and is the page's matter. A search box or a cookie choice is not."""
    for form in tree.xpath(".//form"):
        is_matter = form.xpath("ancestor::article | ancestor::main | self::*[2 * string-length() > string-length(/)]")
        if is_matter and form.xpath(_ANSWERS):
            form.tag = "div"
    for control in tree.xpath("(.//input | .//select | .//textarea)[not(ancestor::form)]"):
        if (answer := _answer(control)) and _is_labelled(control):
            replace(control, f" {answer} ")
            for part in control.xpath("ancestor::fieldset | ancestor::fieldset/legend | ancestor::label | ../label"):
                part.tag = _AS_PROSE[part.tag]
        elif control.tag == "select":
            control.drop_tree()


def write_marks(tree: HtmlElement) -> None:
    for cell in tree.xpath(".//td[*][not(normalize-space())]"):
        icons = list(cell.iter("img", "svg", "use", "i", "span"))
        names = (icon.get("alt") or icon.get("aria-label") or icon.get("title") for icon in icons)
        files = (f"{icon.get('class', '')} {icon.get('src', '').rpartition('/')[2][:60]}" for icon in icons)
        hints = " ".join(files).lower()
        if mark := next(filter(None, names), "") or next((sign for sign in _ICONS if _ICONS[sign].search(hints)), ""):
            replace(cell[0], mark)
    for title in tree.xpath(".//td//svg/title"):
        replace(title.getparent(), title.text or "")


def _answer(control: HtmlElement) -> str:
    kind = control.get("type", "text").lower()
    if control.tag == "select":
        return ", ".join(option.text_content() for option in control.xpath(".//option[@selected]"))
    if control.tag == "textarea":
        return control.text_content()
    if kind in ("checkbox", "radio"):
        return TICKED if "checked" in control.attrib else UNTICKED
    return control.get("value", "") if kind in _TYPED else ""


def _is_labelled(control: HtmlElement) -> bool:
    """Pages also use bare tick boxes to open their menus."""
    if re.search("toggle|menu|dropdown", control.get("class", "") + control.get("id", "")):
        return False
    return bool((text_before(control) + text_after(control)).strip() or control.xpath("ancestor::td"))
