"""Raised and lowered text, which every reader writes alike, so that it never joins the figure before it."""

import re

TICKED, UNTICKED = "☒", "☐"

_SUFFIX = re.compile(r"st|nd|rd|th|[eè]me|[eè]?re?|er|e|[oaºª]", re.IGNORECASE)
_SIGNS = re.compile(r"[^\w+−–-]+|TM|SM|\[.*\]|\(\w{1,2}\)(?:,? ?\(\w{1,2}\))*")  # these cannot be taken for digits
_ONE_TERM = re.compile(r"[-+]?\w+(?:\.\d+)?|\d*[-+]|\([^()]*\)")
_WHOLE_PRICE = re.compile(r"[$€£] ?\d+(?:([,.])\d{3})*(?P<point>[.,]?)$")
_CURRENCY_AFTER = re.compile(r"\s?(?:€|zł|Kč|kr\b|CHF|EUR)")


def raised(text: str, before: str, after: str = "") -> str:
    """`text` as it is written between its neighbours: 10^6, x^(n+1), 1st, $19.99, 1 1/2."""
    if not (mark := text.strip()):
        return text
    return text.replace(mark, _raised(mark, before[-24:], after))


def lowered(text: str, before: str) -> str:
    """CO2 and PM2.5 are written as people search for them; other text is set apart: x_i, 101_2."""
    mark = text.strip()
    if not re.search(r"\w", mark) or not re.search(r"[\w)\]]$", before):
        return text
    is_count = re.fullmatch(r"[\d.]+", mark) and not before[-1].isdecimal()
    return text if is_count else text.replace(mark, f"_{_term(mark)}")


def _raised(mark: str, before: str, after: str) -> str:
    follows_digit = before[-1:].isdecimal()
    if mark.isdecimal() and re.match(r"[/⁄]\d", after) and ("⁄" in after[:1] or not before[-1:].isalpha()):
        return f" {mark}" if follows_digit else mark
    if re.fullmatch(r"[.,]?\d\d", mark):
        if price := _WHOLE_PRICE.search(before):
            point = "" if price["point"] else mark[:-2] or ("," if price[1] == "." else ".")
            return point + mark[-2:]
        if follows_digit and _CURRENCY_AFTER.match(after):
            return (mark[:-2] or ",") + mark[-2:]
    if _SIGNS.fullmatch(mark) or (follows_digit and _SUFFIX.fullmatch(mark)):
        return mark
    return f"^{_term(re.sub('[−–]', '-', mark))}"


def _term(text: str) -> str:
    return text if _ONE_TERM.fullmatch(text) else f"({text})"
