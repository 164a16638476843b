"""Numbers as people write them."""

import re
import unicodedata
from decimal import Decimal
from typing import NamedTuple

from research.text.money import CURRENCY_SIGNS

_CURRENCY = (
    rf"[A-Z]{{0,3}}[{CURRENCY_SIGNS}]"
    r"|USD|EUR|GBP|CHF|JPY|CNY|CAD|AUD|INR|SEK|NOK|DKK|PLN|BRL|MXN|ZAR|kr\.?|zł|Kč|Rs\.?|円|元"
)
_SCALES = {
    **dict.fromkeys(("k", "K", "thousand", "Tsd.", "千"), 3),
    **dict.fromkeys(("M", "m", "mn", "MM", "million", "Mio.", "百万"), 6),
    **dict.fromkeys(("B", "b", "bn", "billion", "Mrd."), 9),
    **{"万": 4, "億": 8, "tn": 12, "trillion": 12, "兆": 12, "lakh": 5, "crore": 7},
}
_NUMBER = re.compile(
    rf"(?P<open>[-+(△▲]?) ?(?P<before>{_CURRENCY})? ?(?P<sign>[-+(]?) ?"
    r"(?P<digits>\d+(?:[.,' ]\d+)*\.?|[.,]\d+)(?:[eE](?P<power>[-+]?\d\d?))? ?(?P<close>\)?)"
    rf"(?: ?(?P<scale>{'|'.join(map(re.escape, sorted(_SCALES, key=len, reverse=True)))})(?![A-Za-z\d/]))?"
    rf" ?(?P<after>{_CURRENCY}|[%‰x×]|°[CF]?|(?<= )[^\W\d_]{{1,8}}[23]?(?:/\w{{1,5}})?"
    r"|k?g|[kcm]m|m[23]|bps?|[人件個台])?"
    r" ?(?P<end>[-)]?)"
)
_FOOTNOTE = re.compile(r"(?<=[\d%)])(?: ?[*†‡]+| ?\[\w{1,3}\]| ?\([a-z1-9]\)|\^[a-z])$|(?<=\d)[.,]-$")
_POWER = re.compile(r" ?[x×] ?10\^\(?(-?\d\d?)\)?")
_SPELLINGS = {
    ".": re.compile(r"(?:\d*|[1-9]\d{0,2}(?:(?:[,' ]\d{3})+|(?:,\d\d)+,\d{3}))(?:\.\d*)?"),
    ",": re.compile(r"(?:\d*|[1-9]\d{0,2}(?:[.' ]\d{3})+)(?:,\d+)?"),
}
_SIGNS = str.maketrans({"−": "-", "–": "-", "’": "'"})
PLAIN = re.compile(r"-?(?:0|[1-9][0-9]{0,17})(?:\.[0-9]{1,2}|\.[0-9]{4,10})?")  # needs no thought


class Number(NamedTuple):
    digits: str
    is_negative: bool = False
    power: int = 0
    unit: str = ""

    @property
    def marks(self) -> str:
        """The decimal marks with which it can be read: "1,234" has both."""
        return "".join(mark for mark, spelling in _SPELLINGS.items() if spelling.fullmatch(self.digits))

    def value(self, mark: str) -> str:
        digits = re.sub(rf"[^\d{mark}]", "", self.digits).replace(",", ".")
        sign = "-" * self.is_negative
        if self.power:
            return f"{Decimal(f'{sign}{digits}e{self.power}'):f}"
        return f"{Decimal(sign + digits):f}"


def read_number(text: str) -> Number | None:
    """None for a code such as 00042, whose zeros a number would lose."""
    if re.search(r"\d[⁰¹²³⁴-⁹¼-¾]", text):
        return None
    text = _FOOTNOTE.sub("", _POWER.sub(r"e\1", unicodedata.normalize("NFKC", text).translate(_SIGNS)))
    if not (found := _NUMBER.fullmatch(text)) or re.match(r"0\d", found["digits"]) or len(found["digits"]) > 30:
        return None
    signs = found["open"] + found["sign"] + found["close"] + found["end"]
    if signs not in ("", "+", "-", "()", "△", "▲"):
        return None
    unit, scale = " ".join(filter(None, (found["before"], found["after"]))), found["scale"] or ""
    if scale in ("m", "b", "B") and not re.match(_CURRENCY, unit):  # metres, or a flat's number
        if scale != "m":
            return None
        unit, scale = f"m {unit}".strip(), ""
    is_mantissa = found["power"] and re.fullmatch(r"\d[.,]\d{3}", found["digits"])  # whose mark is for decimals
    number = Number(
        found["digits"] + "0" * bool(is_mantissa),
        signs not in ("", "+"),
        _SCALES.get(scale, 0) + int(found["power"] or 0),
        unit,
    )
    return number if number.marks else None
