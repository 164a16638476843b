"""A text in XML, such as JATS, DocBook or TEI, as HTML."""

import re
from html import escape

from lxml.etree import _Element

from research.sources.readers.equations import from_latex
from research.sources.readers.markup import local, mathml

_PARAGRAPHS = ("p", "para", "simpara")
_TEXTS = ("article", "pmc-articleset", "book", "chapter", "section", "TEI", "topic", "concept", "akomaNtoso")
_AS_HTML = {
    **{name: name for name in ("sup", "sub", "del", "table", "thead", "tbody", "tr", "td", "th", "ol", "ul", "li")},
    **dict.fromkeys(_PARAGRAPHS, "p"),
    **dict.fromkeys(("title", "article-title", "head", "heading", "h1", "h2", "h3"), "h2"),
    **dict.fromkeys(("programlisting", "preformat", "screen", "pre"), "pre"),
    **{"superscript": "sup", "subscript": "sub", "strike": "del", "informaltable": "table", "row": "tr"},
    **{"entry": "td", "cell": "td", "orderedlist": "ol", "listitem": "li", "break": "br", "lb": "br"},
}
_BY_LOOK = {"strikethrough": "del", "deleted": "del", "superscript": "sup", "sup": "sup", "subscript": "sub"}
_SPANS = {"colspan": "colspan", "cols": "colspan", "rowspan": "rowspan", "rows": "rowspan"}


def is_prose(root: _Element) -> bool:
    """A catalogue may hold a few paragraphs too, but its attributes must not be lost for that."""
    paragraphs = root.iter(*(f"{{*}}{name}" for name in _PARAGRAPHS))
    prose = sum(len("".join(one.itertext())) for one in paragraphs if is_mixed(one))
    if local(root) in _TEXTS:
        return prose > 0
    return 2 * prose > root.xpath("string-length(normalize-space())") + sum(map(len, root.xpath("//@*")))


def join_labels(root: _Element) -> None:
    """A clause's number stands before its text."""
    for label in list(root.iter("{*}label", "{*}num")):
        after = label.getnext()
        if not len(label) and after is not None and local(after) in (*_PARAGRAPHS, "title", "heading"):
            after.text = f"{label.text or ''} {after.text or ''}"
            label.getparent().remove(label)


def is_mixed(element: _Element) -> bool:
    return any((text or "").strip() for text in (element.text, *(child.tail for child in element)))


def as_html(element: _Element, is_inline: bool) -> str:
    name = local(element)
    if name == "math":
        return mathml(element)
    if name == "tex-math":
        return escape(from_latex(re.sub(r"(?s).*\\begin\{document\}|\\end\{document\}|\$", "", element.text or "")))
    if name == "alternatives" and len(element):  # one thing in several forms
        return as_html(next(element.iterchildren("{*}math", "{*}table", "{*}tex-math"), element[0]), is_inline)
    holds_text = is_inline or name in _PARAGRAPHS or is_mixed(element)
    inner = escape(element.text or "") + "".join(as_html(one, holds_text) + escape(one.tail or "") for one in element)
    if name in ("fn", "footnote", "note") and is_inline:
        return f" ({escape(' '.join(''.join(element.itertext()).split()))})"
    if name == "xref" and element.get("ref-type") in ("fn", "table-fn", "aff") and "<sup" not in inner:
        return f"[{inner}]"
    if name == "tgroup":
        return inner
    if name == "title" and element.getparent() is not None and local(element.getparent()) == "table":
        return f"<caption>{inner}</caption>"
    looks = (_BY_LOOK.get(element.get(key, "")) for key in ("role", "rend", "revisionflag"))
    tag = next(filter(None, looks), None) or _AS_HTML.get(name)
    if tag is None and not is_inline and holds_text:
        return f"<p>{name}: {inner}</p>"
    tag = tag or ("span" if is_inline else "div")
    spans = "".join(f' {_SPANS[key]}="{escape(value)}"' for key, value in element.items() if key in _SPANS)
    if start := element.get("startingnumber"):
        spans += f' start="{escape(start)}"'
    if (more := element.get("morerows", "")).isdecimal():
        spans += f' rowspan="{int(more) + 1}"'
    return f"<{tag}{spans}>{inner}</{tag}>"
