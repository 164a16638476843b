"""What a figure counts: per cent, money, or a measure that can be stated in another unit."""

import re
from decimal import Decimal

from research.text.words import UNSPACED, terms

PERCENT = (
    r"%|٪|パーセント|퍼센트|ポイント|[个個]百分[点點]|"
    r"(?:per[ -]?cent\w*|pct|pp|pro[cz]ent\w*|pour ?cent|por ?ci?ento?|per ?cento|процент\w*)\b"
)
CURRENCY = r"[$€£¥₹₩₽]|\b(?:USD|EUR|GBP|JPY|CNY|RMB|INR|CHF|CAD|AUD|NZD|HKD|SGD|KRW|SEK|NOK|DKK|PLN|BRL|MXN|ZAR|RUB|Rs)"
_CURRENCIES = {
    "$": "usd dollar dollars ドル 米ドル 美元",
    "€": "eur euro euros ユーロ",
    "£": "gbp",
    "¥": "jpy cny rmb yen yuan 円 元",
}
_SIGNS = {name: sign for sign, names in _CURRENCIES.items() for name in names.split()}
_WORD_AFTER = re.compile(rf"[ -]?(?:(?:°|degrees )\s?([CF])|(米?ドル|美元|ユーロ|[{UNSPACED}$€£¥]|[^\W\d_]+(?:/h)?))")
_MEASURES = {
    "length": "mm millimetre millimeter=0.001|cm centimetre centimeter=0.01|m metre meter=1|km kilometre kilometer=1000"
    "|inch inche=0.0254|ft foot feet=0.3048|yard=0.9144|mi mile=1609.344",
    "mass": "mg milligram=0.001|g gram=1|kg kilo kilogram=1000|tonne=1e6|oz ounce=28.3495|lb pound=453.592",
    "time": "ms millisecond=0.001|sec second=1|min minute=60|h hr hour=3600|day=86400|week=604800",
    "calendar": "month=1|year=12|decade=120|century centurie=1200",
    "speed": "km/h kph=1|mph=1.609344",
    "power": "kw kilowatt=1|mw megawatt=1e3|gw gigawatt=1e6|tw terawatt=1e9",
    "energy": "kwh=1|mwh=1e3|gwh=1e6|twh=1e9",
}
_SIZES = {
    name + plural: (measure, Decimal(entry.split("=")[1]))
    for measure, entries in _MEASURES.items()
    for entry in entries.split("|")
    for name in entry.split("=")[0].split()
    for plural in (("", "s") if len(name) > 1 else ("",))
}


def unit_of(before: str, after: str) -> str:
    """The unit of the number that stands between these texts; "" if no word tells."""
    if re.match(rf"[ -]?(?:{PERCENT})", after, re.IGNORECASE) or before.endswith("百分之"):
        return "%"
    if sign := re.search(rf"({CURRENCY})\.? ?$", before):
        return _SIGNS.get(sign[1].lower(), sign[1])
    if not (match := _WORD_AFTER.match(after)):
        return ""
    if match[1]:
        return f"°{match[1]}"
    word = match[2].lower()
    if word in _SIGNS or word in _SIZES or word in _CURRENCIES:
        return _SIGNS.get(word, word)
    # In "12 against 21%" the word is no unit, and a capital is more often the next cell or sentence.
    return (
        word
        if terms(word) and not match[2][0].isupper() and not re.match(rf"\D{{,16}}[\d.,]+ ?(?:{PERCENT})", after)
        else ""
    )


def is_measure(unit: str) -> bool:
    """Whether it is a unit proper, and not merely the next word."""
    return unit in _SIZES or unit in ("%", "°C", "°F") or is_money(unit)


def is_money(unit: str) -> bool:
    return bool(re.fullmatch(CURRENCY, unit))


def convert(value: Decimal, unit: str, wanted: str) -> Decimal | None:
    """None unless these are two different units of one measure."""
    if (unit, wanted) == ("°C", "°F"):
        return value * 9 / 5 + 32
    if (unit, wanted) == ("°F", "°C"):
        return abs(value - 32) * 5 / 9
    one, other = _SIZES.get(unit), _SIZES.get(wanted)
    return value * one[1] / other[1] if one and other and one[0] == other[0] and one != other else None
