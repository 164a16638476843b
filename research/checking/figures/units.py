"""What a figure counts: per cent, money, or a measure that can be stated in another unit."""

import re
from decimal import Decimal

from research.text.money import CURRENCY_SIGNS
from research.text.words import UNSPACED, terms

PERCENT = (
    r"%|٪|パーセント|퍼센트|ポイント|[个個]百分[点點]|"
    r"(?:per[ -]?cent\w*|pct|pp|pro[cz]ent\w*|pour ?cent|por ?ci?ento?|per ?cento|процент\w*)\b"
)
_CODES = "USD|EUR|GBP|JPY|CNY|RMB|INR|CHF|CAD|AUD|NZD|HKD|SGD|KRW|SEK|NOK|DKK|PLN|BRL|MXN|ZAR|RUB|Rs"
CURRENCY = rf"[{CURRENCY_SIGNS}]|\b(?:{_CODES})"
_CURRENCIES = {
    "$": "usd dollar dollars ドル 米ドル 美元",
    "€": "eur euro euros ユーロ",
    "£": "gbp",
    "₹": "inr rs rupee rupees",
    "¥": "jpy cny rmb yen yuan 円 元",
}
_SIGNS = {name: sign for sign, names in _CURRENCIES.items() for name in names.split()}
_WORD_AFTER = re.compile(
    rf"[ -]?(?:(?:°|degrees )\s?([CF])|(米?ドル|美元|ユーロ|[{UNSPACED}{CURRENCY_SIGNS}]|[^\W\d_]+(?:/h)?))"
)
_MEASURES = {
    "length": "nm nanometre nanometer=1e-9|μm micron micrometre micrometer=1e-6|mm millimetre millimeter=0.001"
    "|cm centimetre centimeter=0.01|m metre meter=1|km kilometre kilometer=1000"
    "|inch inche=0.0254|ft foot feet=0.3048|yard=0.9144|mi mile=1609.344",
    "area": "hectare ha=1|acre=0.404686",
    "volume": "μl microlitre microliter=1e-6|ml millilitre milliliter=0.001|litre liter=1|gallon=3.78541",
    "frequency": "hz hertz=1|khz kilohertz=1e3|mhz megahertz=1e6|ghz gigahertz=1e9",
    "data": "kb kilobyte=1|mb megabyte=1e3|gb gigabyte=1e6|tb terabyte=1e9|pb petabyte=1e12",
    "data rate": "kbps=1|mbps=1e3|gbps=1e6",
    "concentration": "ppb=1|ppm=1e3",
    "mass": "ng nanogram=1e-9|μg mcg ug microgram=1e-6|mg milligram=0.001|g gram=1|kg kilo kilogram=1000"
    "|tonne=1e6|oz ounce=28.3495|lb pound=453.592",
    "time": "ns nanosecond=1e-9|μs microsecond=1e-6|ms millisecond=0.001|sec second=1"
    "|min minute=60|h hr hour=3600|day=86400|week=604800",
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
_SPELLED_OUT = {
    "bp": r"basis[ -]points?|bps?|ベーシスポイント",
    "cent": r"(?:euro ?|US )?cents?|¢|pence|セント",
    "mph": "miles (?:per|an) hour",
    "km/h": "(?:km|kilomet(?:er|re)s) (?:per|an) hour",
    "kwh": "kilowatt[ -]hours?",
    "mwh": "megawatt[ -]hours?",
    "gwh": "gigawatt[ -]hours?",
    "twh": "terawatt[ -]hours?",
}
_PHRASES = {unit: re.compile(rf"[ -]?(?:{words})(?![a-z])", re.IGNORECASE) for unit, words in _SPELLED_OUT.items()}
_ALSO_OTHER_THINGS = {"m", "mm", "mi", "g", "pound", "pounds", "second", "min"}


def label_before(before: str) -> str:
    """The header of a cell in a row that is written as "Year: 2024; Sales (€m): 912"."""
    match = re.search(rf"([^;:\n]+): ?[(-]?(?:[A-Z]{{,2}}(?:{CURRENCY}))? ?[(-]?$", before)
    return match[1] if match else ""


def unit_in_label(before: str) -> str:
    match = re.search(r"\((?:in )?([^()]+)\)$", label_before(before))
    unit = unit_of("", f" {match[1]}") if match and not re.search(r"[\d/]| per ", match[1]) else ""
    return unit if is_measure(unit) and not is_money(unit) and unit not in _ALSO_OTHER_THINGS else ""


def unit_of(before: str, after: str) -> str:
    """The unit of the number that stands between these texts; "" if no word tells."""
    if phrase := next((unit for unit, pattern in _PHRASES.items() if pattern.match(after)), ""):
        return phrase
    if re.match(r"p(?: (?:a|per) share|[.,;]? *$|[,;] )", after):
        return "cent"
    if re.match(rf"[ -]?(?:{PERCENT})", after, re.IGNORECASE) or before.endswith("百分之"):
        return "%"
    if sign := re.search(rf"({CURRENCY})\.? ?-?$", before):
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
    return unit in _SIZES or unit in ("%", "°C", "°F", "bp", "cent") or is_money(unit)


def is_money(unit: str) -> bool:
    return bool(re.fullmatch(CURRENCY, unit))


def convert(value: Decimal, unit: str, wanted: str) -> Decimal | None:
    """None unless these are two different units of one measure."""
    if (unit, wanted) == ("°C", "°F"):
        return value * 9 / 5 + 32
    if (unit, wanted) == ("°F", "°C"):
        return abs(value - 32) * 5 / 9
    if _is_hundredth(unit, wanted):
        return value / 100
    if _is_hundredth(wanted, unit):
        return value * 100
    one, other = _SIZES.get(unit), _SIZES.get(wanted)
    return value * one[1] / other[1] if one and other and one[0] == other[0] and one != other else None


def are_unlike(unit: str, other: str) -> bool:
    """Whether one number in both units would surely be two quantities."""
    if convert(Decimal(1), unit, other) is not None:
        return True
    measures = {_SIZES[name][0] for name in (unit, other) if name in _SIZES and name not in _ALSO_OTHER_THINGS}
    return len(measures) == 2


def _is_hundredth(unit: str, whole: str) -> bool:
    return (unit == "bp" and whole in ("%", "point", "points")) or (unit == "cent" and is_money(whole))
