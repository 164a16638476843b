"""Tells the free opening of a paid article from the article."""

import re

from lxml.html import HtmlElement

from research.text.messages import Message
from research.text.words import count_words

TEASER = Message(
    "page_teaser",
    "Only the opening of this article was read: the rest is behind a paywall. "
    "If you subscribe, save the whole page and upload it.",
)

_INVITATION = re.compile(
    r"(subscribe|subscription|sign (in|up)|log ?in|register|free account|become a member|upgrade)\b[^.]{0,40}"
    r" to (continue reading|keep reading|(read|unlock|access|view) (the (full|rest|whole|entire)|this (article|story)))"
    r"|to (continue reading|keep reading|read the (full|rest))[^.]{0,40}\b(subscri|sign (in|up)|log ?in|register)"
    r"|(continue|keep) reading (this \w+ )?with a|this is a preview of subscription content"
    r"|(this|the rest of th\w+) (article|story|post|content) is (only |available |reserved |exclusively )*"
    r"(for|to) (our )?(paid |paying |premium )?(subscribers|members)|reached your (free )?(\w+ )?article limit"
    r"|weiterlesen mit|(abonnieren|anmelden),? (um|und) weiter(zu)?lesen|(suite|article) est réservée? aux abonnés"
    r"|suscríbete para seguir leyendo|abbonati per (continuare a )?leggere|assine para continuar"
    r"|この記事は(有料)?会員限定|続きを読むには|ここから先は有料|订阅后继续阅读",
    re.IGNORECASE,
)
_PAID = re.compile(r'"isAccessibleForFree"\s*:\s*"?false|content_tier[^>]{1,20}locked', re.IGNORECASE)
_STATED_LENGTH = re.compile(r'"wordCount"\s*:\s*"?(\d{1,7})')
_LONGEST_INVITATION = 300
_LONGEST_TEASER, _LONGEST_SILENT_TEASER = 1500, 300  # words
_LEAST_SHARE = 0.6  # of the length that the page states to search engines


def invites_to_pay(tree: HtmlElement) -> bool:
    """An article about paywalls quotes such words, or has them within a long paragraph."""
    notices = tree.xpath(
        "//body//*[self::p or self::div or self::a or self::button or self::h2 or self::h3 or self::h4]"
        f"[text()[normalize-space()] or span][string-length(normalize-space()) < {_LONGEST_INVITATION}]"
        "[not(ancestor::nav | ancestor::blockquote)]"
    )
    texts = (" ".join(notice.text_content().split()) for notice in notices)
    return any(_INVITATION.search(text) and not re.search('[“"„«]', text) for text in texts)


def is_teaser(markup: str, text: str, asks_to_pay: bool) -> bool:
    """Sites also send a whole article with an offer over it, or marked as paid, so its length counts too."""
    if not (asks_to_pay or _PAID.search(markup)):
        return False
    if stated := _STATED_LENGTH.search(markup):
        return count_words(text) < _LEAST_SHARE * int(stated[1])
    return count_words(text) < (_LONGEST_TEASER if asks_to_pay else _LONGEST_SILENT_TEASER)
