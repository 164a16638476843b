"""Writes into an HTML tree's text what only its look or its controls said, so that the tags can go."""

import re

from lxml.html import HtmlElement

from research.sources.readers.counting import STYLE_OF_FIRST, counted
from research.sources.readers.equations import from_latex, from_mathml
from research.sources.readers.html_controls import write_controls, write_marks
from research.sources.readers.html_styles import Look, looks
from research.sources.readers.html_text import replace, text_after, text_before
from research.sources.readers.scripts import lowered, raised
from research.sources.readers.symbols import as_drawn, is_symbol_font

_MATHS = "//*[name() = 'math' or name() = 'mml:math' or name() = 'm:math'] | //script[starts-with(@type, 'math/tex')]"
# These hold a formula twice, once as MathML and once as drawn.
_DRAWN_MATHS = """ancestor::mjx-container
    | ancestor::span[@class = 'katex' or contains(@class, 'mwe-math-element') or @class = 'MathJax']"""
# A reading aid, and a figure's drawn copy beside the one that is written for screen readers.
_SAID_TWICE = """.//rt | .//rp | .//span[@aria-hidden = 'true'][(preceding-sibling::*[1] | following-sibling::*[1])[
    contains(@class, 'sr-only') or contains(@class, 'offscreen') or contains(@class, 'visually-hidden')]]"""
_OPENS = re.compile(r"tabpanel|tab-?(pane|content)|accordion|collaps|until-found")
_CENTS = re.compile(r"(?<![a-z])(cents?|fraction|decimals?)\b", re.IGNORECASE)
_LONGEST_SCRIPT = 20


def spell_out(tree: HtmlElement) -> None:
    look_of = looks(tree)
    for formula in tree.xpath(_MATHS):
        text = from_latex(formula.text or "") if formula.tag == "script" else from_mathml(formula)
        replace((formula.xpath(_DRAWN_MATHS) or [formula])[0], text)
    write_controls(tree)
    _drop_unseen(tree, look_of)
    write_marks(tree)
    for element, look in look_of.items():
        if is_symbol_font(font := look.get("font-family", "").partition(",")[0].strip("\"' ")):
            _draw(element, font, look_of)
    for element in reversed(list(tree.iter("sup", "sub", "span", "font", "small"))):
        _write_script(element, look_of.get(element, {}))
    for listing in tree.iter("ol"):
        _number(listing, look_of.get(listing, {}))


def _drop_unseen(tree: HtmlElement, look_of: dict[HtmlElement, Look]) -> None:
    """What is struck out or hidden goes. A panel that opens stays, as does a page that a script unveils."""
    for element in tree.xpath(
        ".//body//script[not(contains(@type, 'json'))] | .//table//script | .//body//style | .//template"
    ):
        element.drop_tree()
    for element in tree.xpath(_SAID_TWICE):
        element.drop_tree()
    whole = len(tree.text_content())
    for element in dict.fromkeys([*tree.xpath(".//del | .//s | .//strike | .//*[@hidden]"), *look_of]):
        look = look_of.get(element, {})
        lines = look.get("text-decoration", "") + look.get("text-decoration-line", "")
        is_hidden = "hidden" in element.attrib or look.get("display") == "none" or look.get("visibility") == "hidden"
        if is_hidden and not element.tag.startswith(("span", "td", "tr")) and _is_unveiled(element, whole):
            element.attrib.pop("style", None)
        elif is_hidden or element.tag in ("del", "s", "strike") or "line-through" in lines:
            if element.tag in ("td", "th") and look.get("display") != "none":
                element[:], element.text = [], ""
            elif element.getparent() is not None and element.tag != "body":
                element.drop_tree()


def _is_unveiled(element: HtmlElement, whole: int) -> bool:
    holds_page = element.find(".//p") is not None and len(element.text_content()) > whole / 2
    return holds_page or bool(_OPENS.search(" ".join(element.values())))


def _draw(element: HtmlElement, font: str, look_of: dict[HtmlElement, Look]) -> None:
    element.text = as_drawn(element.text or "", font)
    for child in element:
        child.tail = as_drawn(child.tail or "", font)
        if "font-family" not in look_of.get(child, {}):
            _draw(child, font, look_of)


def _write_script(element: HtmlElement, look: Look) -> None:
    place = {"sup": "super", "sub": "sub"}.get(element.tag) or look.get("vertical-align", "")
    is_lifted = place in ("top", "text-top") or (look.get("position") == "relative" and look.get("top", "")[:1] == "-")
    is_cents = _CENTS.search(element.get("class", ""))
    if place not in ("super", "sub") and not is_lifted and not is_cents:
        return
    text, before = element.text_content(), text_before(element)
    if place == "sub":
        replace(element, lowered(text, before))
    elif place == "super" or (len(text) <= _LONGEST_SCRIPT and before[-1:].isdecimal() and text[:1] not in ".,"):
        if is_cents and re.fullmatch(r"\d\d", text) and re.search(r"(?<!\.\d\d\d)(?<=\d)$", before):
            replace(element, f".{text}")
        else:
            replace(element, raised(text, before, text_after(element)))


def _number(listing: HtmlElement, look: Look) -> None:
    style = look.get("list-style-type") or look.get("list-style") or STYLE_OF_FIRST.get(listing.get("type", ""), "")
    if re.search("none|disc|square|circle", style):
        return
    items = listing.findall("li")
    step = -1 if "reversed" in listing.attrib else 1
    number = _integer(listing.get("start"), len(items) if step < 0 else 1)
    for item in items:
        number = _integer(item.get("value"), number)
        first = item[0] if len(item) and item[0].tag in ("p", "div") and not (item.text or "").strip() else item
        if item.xpath(".//text()[normalize-space()][not(ancestor::a[@href])]"):  # a bare link is a menu's entry
            first.text = f"{counted(number, style)}. {(first.text or '').lstrip()}"
        number += step


def _integer(stated: str | None, otherwise: int) -> int:
    return int(stated) if stated and re.fullmatch(r"-?\d{1,9}", stated) else otherwise
