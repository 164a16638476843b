"""The scale that a heading, a caption or a line above a table gives once, such as "(in millions)"."""

import re
from collections.abc import Iterable, Iterator

from research.text.money import CURRENCY_SIGNS

_CURRENCY = (
    rf"(?:[A-Z]{{0,3}}[{CURRENCY_SIGNS}]|(?-i:USD|EUR|GBP|JPY|CHF|[CA][AU]D|CNY|RMB|INR|[SND][EOK]K|PLN|BRL|KRW|HKD)"
    r"|(?:U\.?S\.? )?dollars|euros?|pounds|yen)"
)
_SIZE = r"(?:(?:thousand|[mb]illion|trillion|lakh|crore)s?|M(?:io|rd)\.?|Tsd\.?|Millionen|Tausend|milliers|millones)"
_SHORT = r"(?:['’]?000s?|[mb]n?|mm|k)"
_EXCEPTION = r"(?:,? (?:except|unless)\b[^().:]{0,100})?"
_SCALE = (
    rf"(?:{_CURRENCY},? ?(?:[ie]n )?(?:{_SIZE}|{_SHORT})|(?:in )?(?:TEUR|T€|[MK]€|[MK]{_CURRENCY})"
    rf"|(?:[ie]n )?(?:{_SIZE}|['’]?000s|['’]000)(?:(?: of| de)? ?{_CURRENCY}| of [a-z]+(?=\)))?)"
)
_STATED = re.compile(
    rf"\(((?:[^()\d]{{0,50}}\b(?=in ))?(?:in )?{_SCALE}{_EXCEPTION})\)"
    rf"|(?:^|(?<=[,:–—] )|\b(?:amounts|figures|values|numbers|dollars|stated|expressed|shown)(?: are)? )"
    rf"((?=in |{_CURRENCY})(?:in )?{_SCALE}{_EXCEPTION})[.:]?$"
    r"|((?:単位|单位)[:：] ?(?:千|百万|十億|[万億亿])[^\s()（）]{0,6})",
    re.IGNORECASE,
)
_MENTIONED = re.compile(
    rf"(?:\b[ie]n (?:\S+ )?{_SIZE}|\(\W*(?:[^\W\d]+ )?{_SIZE}|\b{_SIZE} of (?:\S+ )?{_CURRENCY}"
    rf"|(?<![a-z]){_CURRENCY} ?(?:{_SIZE}|{_SHORT}))(?!\w)|[単单]位",
    re.IGNORECASE,
)
_IN_A_SENTENCE = re.compile(rf"\bin {_SIZE}(?!\w)[^.:;]{{0,60}}", re.IGNORECASE)
_FOR_ALL = re.compile(r"\W*(?:all|tabular)\b", re.IGNORECASE)
_LONGEST_LINE = 200
_LONGEST_TITLE_LINE = 100


Block = str | list[str]  # a paragraph, or the rows of a table


def with_scales(blocks: Iterable[Block]) -> Iterator[str]:
    scales = Scales()
    for block in filter(None, blocks):
        if isinstance(block, list):
            scale = scales.take()
            yield from (at_scale(row, scale) for row in block)
        else:
            (scales.pass_heading if block.startswith("# ") else scales.pass_line)(block)
            yield block


def scale_in(text: str) -> str:
    """In the document's own words, exceptions and all."""
    found = _STATED.search(text[-_LONGEST_LINE:])
    return found[found.lastindex or 0] if found else ""


def mentions_scale(text: str) -> bool:
    """Looser than `scale_in`, for a cell or line that may hold only a part of the note."""
    return bool(_MENTIONED.search(text))


def scale_note(text: str) -> str:
    """In brackets, from anywhere near the end of a paragraph that leads to a table."""
    ending = text[-2 * _LONGEST_LINE :]
    if notes := [*filter(mentions_scale, re.findall(r"\([^()]*\)", ending))]:
        return notes[-1]
    return f"({stated[0]})" if (stated := _IN_A_SENTENCE.search(ending)) else ""


def scale_for_all(text: str) -> str:
    """A note such as "All figures in millions", which may also stand below its table."""
    return scale_in(text) if _FOR_ALL.match(text) else ""


def at_scale(row: str, scale: str) -> str:
    return f"{row} ({scale})" if scale and re.search(r"\d", row) and not _STATED.search(row) else row


class Scales:
    """Follows a document from its top. A heading's scale holds for its section; a line's, for the next table."""

    def __init__(self) -> None:
        self._sections: dict[int, str] = {}
        self._line = ""

    def pass_heading(self, text: str, level: int = 1) -> None:
        self._sections = {above: scale for above, scale in self._sections.items() if above < level}
        self._sections[level], self._line = scale_in(text), ""

    def pass_line(self, text: str) -> None:
        scale = scale_in(re.split(r"(?<=[a-z]{2}\.) (?=[A-Z][a-z])", text)[-1])
        if scale and scale_for_all(text):
            self._sections[max(self._sections, default=0)] = scale
        if scale or len(text) > _LONGEST_TITLE_LINE or text.endswith("."):
            self._line = scale

    def take(self) -> str:
        scale, self._line = self._line, ""
        return scale or next(filter(None, reversed(self._sections.values())), "")
