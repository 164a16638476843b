"""A cell's value with all that its format adds to the meaning: currency, unit, scale, leading zeros.

Digits that the format only rounds away are kept, so that sums come out as the spreadsheet's own.
"""

import operator
import re
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import lru_cache

_TOKEN = re.compile(r'"[^"]*"?|\[[^\]]*\]|[\\_*].|General|[eE][-+]0+|.', re.IGNORECASE | re.DOTALL)
_CONDITION = re.compile(r"\[([<>=]+)(-?[\d.]+)\]")
_TESTS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq, "<>": operator.ne}
_PLACES = ("0", "#", "?")


def shown(value: object, style: str) -> str:
    if value is None or (style and not style.strip(";")):  # ";;;" hides a cell
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return _number(Decimal(value if isinstance(value, int) else f"{value:.15g}"), style or "General")
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
        return f"{'-' * (value < timedelta())}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    if isinstance(value, datetime) and value.time() != time():
        return (value + timedelta(milliseconds=500)).isoformat(" ", "seconds")
    if isinstance(value, date):
        letters = {token.lower() for token in _sections(style)[0]}
        is_month = value.day == 1 and {"m", "y"} <= letters and "d" not in letters
        return value.isoformat()[: 7 if is_month else 10]
    return value.isoformat("seconds") if isinstance(value, time) else str(value)


def digits(value: Decimal) -> str:
    return f"{value.normalize():f}" if not value or -20 < value.adjusted() < 25 else str(value)


@lru_cache(1000)
def _sections(style: str) -> list[list[str]]:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(style):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append("#" if token.lower() == "general" or token == "@" else token)
    return sections


def _section(value: Decimal, sections: list[list[str]]) -> list[str]:
    conditions = [next(filter(None, map(_CONDITION.fullmatch, section)), None) for section in sections]
    if any(conditions):
        for section, condition in zip(sections, conditions, strict=True):
            if not condition or _TESTS.get(condition[1], operator.eq)(value, Decimal(condition[2])):
                return section
        return ["#"]
    own = sections[1 if value < 0 else 2 if value == 0 else 0 :][:1]
    return own[0] if own and any(map(str.isalpha, _literal(own[0]))) else sections[0]  # else only its look differs


def _number(value: Decimal, style: str) -> str:
    tokens = _section(value, _sections(style))
    places = [position for position, token in enumerate(tokens) if token in _PLACES]
    if not places:
        return _literal(tokens) or digits(value)
    before, within, after = tokens[: places[0]], tokens[places[0] : places[-1] + 1], tokens[places[-1] + 1 :]
    if "/" in within:
        return digits(value)
    thousands = len(re.findall(r",(?=,*\.|,*$)", "".join(token for token in within + after if token in ",.0#?")))
    amount = digits(abs(value).scaleb(2 * tokens.count("%") - 3 * thousands))
    if amount.isdecimal() and "." not in tokens and "," not in within:
        if _literal(within):
            return _masked(amount, tokens)
        amount = amount.zfill(within.count("0"))
    prefix, suffix = _literal(before), _literal(after)
    if value < 0:
        prefix, suffix = prefix.strip("(-+"), suffix.rstrip(")-")
    return f"{'-' * (value < 0)}{prefix.lstrip()}{amount}{suffix}".strip()


def _masked(amount: str, tokens: list[str]) -> str:
    """Fills a pattern such as 000-0000 from the right."""
    first = next(position for position, token in enumerate(tokens) if token in _PLACES)
    written = ""
    for position, token in reversed(list(enumerate(tokens))):
        if token in _PLACES:
            cut = 0 if position == first else -1
            written, amount = (amount[cut:] or "0" * (token == "0")) + written, amount[:cut]
        else:
            written = _literal([token]) + written
    return written


def _literal(tokens: list[str]) -> str:
    parts = []
    for token in tokens:
        if token.startswith("[$"):
            sign = token[2:-1].partition("-")[0]
            parts.append(f" {sign} " if sign.isalpha() else sign)
        elif token[0] in '"\\':
            parts.append(token[1:].removesuffix('"'))
        elif len(token) == 1 and token not in ",.0#?":
            parts.append(token)
    return re.sub(" +", " ", "".join(parts))
