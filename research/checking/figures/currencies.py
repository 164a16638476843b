"""Which currencies a sign, code or name may stand for. "$" may be any dollar, and "A$" only one."""

import re

from research.checking.figures.lexicon import any_of
from research.text.money import CURRENCY_SIGNS

_NAMES = {
    "USD": "US$|US $|U.S.$|U.S. $|US dollar|U.S. dollar|American dollar|US-Dollar|米ドル|美元",
    "AUD": "A$|AU$|Australian dollar|豪ドル",
    "CAD": "C$|CA$|Can$|Canadian dollar|カナダドル",
    "NZD": "NZ$|New Zealand dollar",
    "HKD": "HK$|Hong Kong dollar|香港ドル|港元",
    "SGD": "S$|SG$|Singapore dollar",
    "TWD": "NT$|Taiwan dollar",
    "BRL": "R$|reais",
    "MXN": "MX$|Mex$|Mexican peso",
    "USD AUD CAD NZD HKD SGD TWD": "dollar|ドル",
    "USD AUD CAD NZD HKD SGD TWD MXN ARS CLP COP": "$",
    "MXN ARS CLP COP PHP": "peso",
    "EUR": "€|euro|ユーロ|欧元",
    "GBP": "£|pound|sterling|ポンド",
    "JPY": "yen|円|日元",
    "CNY": "RMB|yuan|renminbi|元|人民元",
    "JPY CNY": "¥",
    "INR": "₹|Indian rupee",
    "INR PKR LKR NPR": "Rs|rupee|ルピー",
    "KRW": "₩|ウォン",
    "RUB": "₽|rouble|ruble",
    "CHF": "Swiss franc|franc|Franken",
    "SEK": "kronor",
    "NOK DKK": "kroner",
    "PLN": "zloty|złoty",
    "ZAR": "rand",
}
_MEANINGS = {code.lower(): frozenset([code]) for codes in _NAMES for code in codes.split()} | {
    name.lower(): frozenset(codes.split()) for codes, names in _NAMES.items() for name in names.split("|")
}
_NAME = rf"(?:(?<![a-z])|(?=[{CURRENCY_SIGNS}]))({any_of(_MEANINGS)})(?:s?(?![a-z])|(?<![a-z]))"
_ANYWHERE = re.compile(_NAME, re.IGNORECASE)
_BEFORE = re.compile(rf"{_NAME}\.? ?[(-]?$", re.IGNORECASE)
_AFTER = re.compile(rf"\)? ?\(?{_NAME}(?! ?\(?\d)", re.IGNORECASE)


def currencies_at(before: str, after: str) -> frozenset[str]:
    """Those of the amount between these texts; none if no word tells. "$5 million CAD" is narrowed by its code."""
    named = [_MEANINGS.get(m[1].lower(), frozenset()) for m in (_BEFORE.search(before[-24:]), _AFTER.match(after)) if m]
    return (named[0] & named[-1] or named[0]) if named else frozenset()


def currencies_in(text: str) -> frozenset[str]:
    return frozenset(code for name in _ANYWHERE.findall(text) for code in _MEANINGS.get(name.lower(), ()))
