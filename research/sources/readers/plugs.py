"""Lines within an article that only send the reader elsewhere."""

import re

from lxml.html import HtmlElement

_LONGEST = 300
_LABEL = re.compile(r"[^\W\d]+(?: [^\W\d]+){0,2} ?[:：]")
_PROFILE = re.compile(r"https?://(?:www\.)?(facebook|twitter|x|instagram|tiktok|threads)\.(?:com|net)/@?[\w.-]+/?")


def drop_plugs(tree: HtmlElement) -> None:
    for paragraph in tree.xpath(f"//p[.//a][string-length(normalize-space()) < {_LONGEST}][not(ancestor::table)]"):
        if _leads_to_another_article(paragraph) or _asks_to_follow(paragraph):
            paragraph.drop_tree()


def _leads_to_another_article(paragraph: HtmlElement) -> bool:
    """Such as "Read more: " and a linked headline, all in bold. A field and its value differ in weight."""
    text = paragraph.text_content().strip()
    link, *others = paragraph.iter("a")
    headline = link.text_content().strip()
    is_bold = any(bold.text_content().strip() == text for bold in paragraph.iter("b", "strong"))
    is_labelled = _LABEL.fullmatch(text.removesuffix(headline).strip())
    return bool(is_bold and is_labelled and not others and len(headline.split()) > 4)


def _asks_to_follow(paragraph: HtmlElement) -> bool:
    """It ends the text, and links to profiles on several networks."""
    networks = {found[1] for link in paragraph.iter("a") if (found := _PROFILE.fullmatch(link.get("href", "")))}
    has_figures = any(map(str.isdecimal, paragraph.text_content()))
    return len(networks) > 1 and not has_figures and not paragraph.xpath("following-sibling::p[normalize-space()]")
