"""What stands beside a Word document's text: page headers and footers, watermarks and comments."""

import re
from collections.abc import Callable

from lxml.etree import _Element

from research.sources.readers.word_xml import W, is_on, new_paragraph, remove, text_of

_PAGE_FIELD = re.compile(r"\s*(PAGE|NUMPAGES|SECTIONPAGES)\b")
_PAGE = "\ue000"  # stands for a page's number until the words around it are gone too
_PAGE_NUMBER = re.compile(rf"(?:\b(?:page|seite|página|pagina|p\.) ?)?{_PAGE}+(?: ?(?:\w{{2,3}}|/) ?{_PAGE}+)?", re.I)
_LONGEST_ANCHOR = 120


def mark_page_numbers(part: _Element) -> None:
    is_page = False
    for element in part.iter(W + "fldSimple", W + "instrText", W + "fldChar", W + "t"):
        if element.tag == W + "fldSimple" and _PAGE_FIELD.match(element.get(W + "instr", "")):
            for text in element.iter(W + "t"):
                text.text = _PAGE
        elif element.tag == W + "instrText":
            is_page = is_page or bool(_PAGE_FIELD.match(element.text or ""))
        elif element.get(W + "fldCharType") == "end":
            is_page = False
        elif element.tag == W + "t" and is_page:
            element.text = _PAGE


def running_text(body: _Element, kind: str, part_of: Callable[[str], _Element], has_even_pages: bool) -> str:
    """Each different header, or footer, once. A file keeps those that are switched off too."""
    lines = []
    for reference in body.iter(f"{W}{kind}Reference"):
        has_first_page = is_on(reference.getparent().find(W + "titlePg"))
        if {"first": has_first_page, "even": has_even_pages}.get(reference.get(W + "type"), True):
            part = part_of(next(value for name, value in reference.items() if name.endswith("}id")))
            lines += [watermark.get("string", "") for watermark in part.iter("{*}textpath")]
            lines += [_PAGE_NUMBER.sub("", text_of(line)).strip(" -–—|·/") for line in part.iter(W + "p")]
    text = " | ".join(dict.fromkeys(filter(None, lines)))
    return text and f"Page {kind}: {text}"


def place_comments(body: _Element, comments: _Element) -> None:
    """Each follows the paragraph or table that it is about, and says that it is a comment."""
    by_id = {comment.get(W + "id"): comment for comment in comments.iter(W + "comment")}
    anchors = _anchors(body) if by_id else {}
    for reference in reversed(list(body.iter(W + "commentReference"))):
        comment, anchor = by_id.get(name := reference.get(W + "id")), anchors.get(name, "").strip()
        if comment is not None and (text := text_of(comment)):
            author = f" by {comment.get(W + 'author')}" if comment.get(W + "author") else ""
            about = f" on “{anchor}”" if 0 < len(anchor) <= _LONGEST_ANCHOR else ""
            *_, block = reference.iterancestors(W + "p", W + "tbl")
            block.addnext(new_paragraph(f"Comment{author}{about}: {text}"))
        remove(reference)


def _anchors(body: _Element) -> dict[str, str]:
    done: dict[str, str] = {}
    begun: dict[str, str] = {}
    for element in body.iter(W + "commentRangeStart", W + "commentRangeEnd", W + "t", W + "p"):
        if element.tag == W + "commentRangeStart":
            begun[element.get(W + "id")] = ""
        elif element.tag == W + "commentRangeEnd":
            done[element.get(W + "id")] = begun.pop(element.get(W + "id"), "")
        else:
            for name in begun:
                begun[name] += " " if element.tag == W + "p" else element.text or ""
    return done
