"""The values of a run of cells, if they are figures in one unit. In any doubt there are none."""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from babel import Locale, UnknownLocaleError
from babel.numbers import get_decimal_symbol

from research.checking.figures import figures

_NUMBER = re.compile(r"\d{1,3}(?:[ \xa0\u202f'’,.]\d{3})+(?:[.,]\d+)?(?!\d)|\d+(?:[.,]\d+)?")
_MINUS = re.compile(r"^(\D{0,4}?)[-−–▲△]\s*(?=\D{0,4}\d)")
_IN_BRACKETS = re.compile(r"^(\D{0,4}?)\((\D{0,4}\d[^()]*)\)")  # as accounts write a loss
_SCALE = re.compile(r"(?i)(?<=\d)\s*(?:(?:thousand|million|billion|trillion|bn|mn|[kmb])\b|[百千万億亿兆만억조]+)")
_LONGEST = 32


class Amounts(NamedTuple):
    values: list[Decimal]
    has_unit: bool  # in the cells themselves


def amounts_of(cells: Sequence[str], language: str) -> Amounts | None:
    signs, texts = zip(*map(_unsigned, cells), strict=True)
    if any(len(text) > _LONGEST for text in texts):
        return None
    shapes = {tuple(part.strip() for part in _NUMBER.split(text)) for text in texts}
    if len(shapes) == 1 and len(shape := shapes.pop()) == 2:
        values = [_plain(_NUMBER.findall(text)[0], language) for text in texts]
        has_unit = bool(shape[1]) or any(not letter.isalnum() for letter in shape[0][-1:].strip(".#-"))
    elif len({_NUMBER.sub("", _SCALE.sub("", text)).strip() for text in texts}) == 1 and all(map(_SCALE.search, texts)):
        values, has_unit = [_scaled(text) for text in texts], True
    else:
        return None
    signed = [sign * value for sign, value in zip(signs, values, strict=True) if value is not None]
    return Amounts(signed, has_unit) if len(signed) == len(cells) else None


def _unsigned(cell: str) -> tuple[int, str]:
    for pattern, rest in ((_MINUS, r"\1"), (_IN_BRACKETS, r"\1\2")):
        if (found := pattern.match(cell)) and not found[1][-1:].isalpha():  # not "COVID-19"
            return -1, pattern.sub(rest, cell)
    return 1, cell.removeprefix("+")


def _plain(number: str, language: str) -> Decimal | None:
    *groups, last = re.split(r"\D", number)
    marks = re.findall(r"\D", number)
    is_fraction = bool(marks) and marks[-1] in ".," and marks.count(marks[-1]) == 1
    if is_fraction and len(marks) == 1 and len(last) == 3 and len(groups[0]) <= 3 and int(groups[0]):
        is_fraction = marks[0] == _decimal_mark(language)  # 1.234 is a thousand in German
    if not is_fraction and len(set(marks)) > 1:
        return None
    return Decimal("".join(groups) + "." * is_fraction + last)


def _decimal_mark(language: str) -> str:
    try:
        return get_decimal_symbol(Locale.parse(language, sep="-"))
    except (ValueError, UnknownLocaleError):
        return "."


def _scaled(text: str) -> Decimal | None:
    """The whole value of "$1.2 billion" or 47億9,551万ドル."""
    found = [value for value in figures(text) if isinstance(value, Decimal)]
    return found[0] if len(found) == 1 and found[0] >= 1000 else None
