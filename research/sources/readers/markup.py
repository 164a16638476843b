"""For readers that turn their format into HTML, so that scripts, struck-out text and tables mean the same in all."""

import re
from copy import deepcopy

from lxml import etree
from lxml.etree import _Element

from research.sources.readers.counting import STYLE_OF_FIRST, counted
from research.sources.readers.limits import TOO_INTRICATE
from research.sources.readers.prose import one_line
from research.sources.reading import Unreadable

_PAGE_WORDS = re.compile(r"\b(?:page|seite|página|pagina)(?: (?:of|von|de|sur|di|/))?$", re.IGNORECASE)


def parse_xml(data: bytes) -> _Element:
    """Nothing outside the file is loaded, and no entity is expanded."""
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True, huge_tree=True)
    try:
        return etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        if re.search("Excessive depth|amplification", error.msg):
            raise Unreadable(TOO_INTRICATE) from error
        raise


def local(element: _Element) -> str:
    return str(element.tag).rpartition("}")[2]


def attribute(element: _Element | None, name: str, default: str = "") -> str:
    """In whichever namespace."""
    items = element.items() if element is not None else ()
    return next((value for key, value in items if key.rpartition("}")[2] == name), default)


def styled(html: str, *, rise: float = 0, is_struck: bool = False) -> str:
    if html and rise:
        html = f"<sup>{html}</sup>" if rise > 0 else f"<sub>{html}</sub>"
    return f"<del>{html}</del>" if html and is_struck else html


def joined_runs(html: str) -> str:
    """An exponent such as -3 is often saved as two runs."""
    return html.replace("</del><del>", "").replace("</sup><sup>", "").replace("</sub><sub>", "")


def numeral(number: int, form: str) -> str:
    """`form` is how the first is written: 1, a, A, i or I."""
    return counted(number, STYLE_OF_FIRST.get(form, ""))


def tick(bullet: str) -> str:
    """Empty for a bullet that says nothing."""
    return bullet if bullet in "☐☑☒✓✔✗✘" else ""


def remark(author: str, text: str) -> str:
    return f"Comment{author and f' by {author}'}: {text}"


def margin(kind: str, lines: list[str]) -> str:
    """Each different line of a page's header or footer once, without the words around the page's number."""
    text = " | ".join(dict.fromkeys(filter(None, (_PAGE_WORDS.sub("", line).strip(" -–—|·/") for line in lines))))
    return text and one_line(f"Page {kind}: {text}")


def cell(html: str, across: int | str = 1, down: int | str = 1) -> str:
    return f'<td colspan="{int(across)}" rowspan="{int(down)}">{html}</td>'


def table(rows: list[list[str]]) -> str:
    return "<table>" + "".join(f"<tr>{''.join(cells)}</tr>" for cells in rows) + "</table>"


def mathml(formula: _Element) -> str:
    """Without the prefixes of XML, which HTML does not know."""
    formula = deepcopy(formula)
    for element in formula.iter("{*}*"):
        element.tag = local(element)
    return etree.tostring(formula, encoding="unicode", method="html", with_tail=False)
