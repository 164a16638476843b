"""How an element looks, by its own style and the page's plain class rules. Linked style sheets are not fetched."""

import re

from lxml.html import HtmlElement

_DECLARATION = re.compile(r"(?<![\w-])([\w-]+)\s*:\s*([^;!]*)")
_CLASS_RULE = re.compile(r"\w*\.([\w-]+)")
_KNOWN_CLASSES = {
    **{name: {"text-decoration": "line-through"} for name in ("line-through", "strikethrough", "strike")},
    "text-decoration-line-through": {"text-decoration": "line-through"},
}

Look = dict[str, str]


def looks(tree: HtmlElement) -> dict[HtmlElement, Look]:
    rules = _KNOWN_CLASSES | _class_rules(" ".join(style.text or "" for style in tree.iter("style")))
    found = {}
    for element in tree.xpath(".//*[@style or @class or @face]"):
        look = {"font-family": element.get("face")} if element.get("face") else {}
        for name in element.get("class", "").split():
            look |= rules.get(name, {})
        if look := look | _declared(element.get("style", "")):
            found[element] = look
    return found


def _declared(style: str) -> Look:
    return {name: value.strip() for name, value in _DECLARATION.findall(style.lower())}


def _class_rules(sheet: str) -> dict[str, Look]:
    """A class that some rule shows, as with a tab or on a wide screen, is not taken as hidden."""
    rules: dict[str, Look] = {}
    shown: set[str] = set()
    selectors: list[str] = []
    for text, brace in re.findall(r"([^{}]*)([{}]|$)", re.sub(r"(?s)/\*.*?(?:\*/|$)|<!--|-->", "", sheet)):
        if brace == "{":
            selectors.append(text.rpartition(";")[2])
        elif selectors:
            selector, look = selectors.pop(), _declared(text)
            if look.get("display", "none") != "none" or look.get("visibility") == "visible":
                shown.update(re.findall(r"\.([\w-]+)", selector))
            for one in [] if selectors else selector.split(","):
                if plain := _CLASS_RULE.fullmatch(one.strip()):
                    rules.setdefault(plain[1], {}).update(look)
    for name in shown & rules.keys():
        rules[name] |= {"display": "", "visibility": ""}
    return rules
