"""Gives a column its type. What could be read in two ways stays text, and says so."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from itertools import islice
from operator import methodcaller

from research.sources.readers.grid import NO_VALUE
from research.sources.tables.dates import DAY_FIRST, MONTH_FIRST, read_date
from research.sources.tables.numbers import PLAIN, Number, read_number
from research.sources.tables.table import Column
from research.text.rows import MERGED_FIGURE

_SAMPLE = 200
_AS_ZEROS = str.maketrans("123456789", "0" * 9)
_LEAST_SHARE = 0.6  # of a column's distinct values, for the rest to count as odd ones
_DOTTED_DATE = re.compile(r"\d\d?\. ?\d\d?\. ?\d{2,4}\b")
_PLAIN_DAY = re.compile(r"[12]\d{3}-(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])(?: (?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d)?")
# A column with its values by their text, or None where they are the text. Its name is a suffix to the header's.
Typed = tuple[Column, dict[str, str] | None]


@dataclass(frozen=True)
class Habits:
    """How a table writes its other columns, which settles one that could be read in two ways."""

    marks: frozenset[str] = frozenset()
    orders: frozenset[str] = frozenset()
    looks_continental: bool = False

    @classmethod
    def of(cls, columns: Iterable[Collection[str]], is_workbook: bool) -> "Habits":
        marks, orders, is_continental = set("." * is_workbook), set(), False
        for texts in columns:
            sample = list(islice(texts, _SAMPLE))
            numbers = [number for number in map(read_number, sample) if number]
            if 2 * len(numbers) >= len(sample) - 1:
                marks |= {number.marks for number in numbers if len(number.marks) == 1}
            orders |= {order for days in map(read_date, sample) if len(days) == 1 for order in days}
            is_continental |= any(_DOTTED_DATE.match(text) or text.endswith(("€", "zł", "kr")) for text in sample)
        return cls(frozenset(marks), frozenset(orders), is_continental)


def typed(texts: Collection[str], habits: Habits) -> list[Typed]:
    """The column, and any that are added beside it so that nothing is lost."""
    if len(texts) > _SAMPLE and all(map(PLAIN.fullmatch, filter(None, texts))):
        return [(Column("", _number_type(texts)), None)]
    stated = [text for text in texts if text and not _is_blank(text)]
    sample = stated[:: len(stated) // _SAMPLE + 1]
    if sample and not any(re.fullmatch(r"0\d+", text) for text in stated):
        for read, as_type in ((read_date, _dates), (read_number, _numbers)):
            if sum(bool(read(text)) for text in sample) >= min(_LEAST_SHARE * len(sample), max(1, len(sample) - 1)):
                (column, values), *more = as_type(stated, habits)
                odd = [text for text in texts if text.endswith("(not computed)")] if values else []
                odd += [text for text in stated if text not in values] if values else []
                if odd:
                    note = f"Values such as “{odd[0][:40]}” are NULL here, and are in the next column as written."
                    return [(replace(column, note=f"{column.note} {note}".strip()), values), _text("text"), *more]
                return [(column, values), *more]
    spellings = len({text.casefold() for text in stated}) < len(stated)
    return [_text(note="Some values differ only in capitals: compare and group by lower()." if spellings else "")]


def _is_blank(text: str) -> bool:
    return bool(NO_VALUE.fullmatch(text)) or text.endswith(MERGED_FIGURE)


def _text(name: str = "", note: str = "", is_ambiguous: bool = False) -> Typed:
    return Column(name, "VARCHAR", note=note, is_ambiguous=is_ambiguous), None


def _dates(texts: list[str], habits: Habits) -> list[Typed]:
    values: dict[str, str] = {}
    open_to_order: dict[str, dict[str, str]] = {}
    for text in texts:
        days = {DAY_FIRST: text, MONTH_FIRST: text} if _PLAIN_DAY.fullmatch(text) else read_date(text)
        if len(days) == 2 and days[DAY_FIRST] == days[MONTH_FIRST]:
            values[text] = days[DAY_FIRST]
        elif days:
            open_to_order[text] = days
    orders = {order for days in open_to_order.values() if len(days) == 1 for order in days}
    orders = orders or ({DAY_FIRST} if all(map(_DOTTED_DATE.match, open_to_order)) else set(habits.orders))
    if len(orders) != 1:
        example = next((text for text, days in open_to_order.items() if len(days) == 2), next(iter(open_to_order)))
        note = f"Ambiguous: “{example}” may have the day or the month first. If a source says which, use strptime()."
        return [_text(note=note, is_ambiguous=True)]
    order = orders.pop()
    values |= {text: days[order] for text, days in open_to_order.items()}
    return [(Column("", "TIMESTAMP" if any(len(value) > 10 for value in values.values()) else "DATE"), values)]


def _numbers(texts: list[str], habits: Habits) -> list[Typed]:
    values = {text: text for text in texts if PLAIN.fullmatch(text)}
    numbers = {text: number for text in texts if text not in values and (number := read_number(text))}
    own = {number.marks for number in numbers.values()} - {".,"}
    own |= {"."} if any("." in text for text in values) else set()
    doubtful = [text for text, number in numbers.items() if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", number.digits)]
    marks = own or set(habits.marks) or _usual_marks([numbers[text] for text in doubtful], habits)
    if doubtful and len(marks) != 1:
        note = f"Ambiguous: the mark in “{doubtful[0]}” may set off thousands or decimals."
        return [_text(note=f"{note} If a source says which, use replace() and CAST.", is_ambiguous=True)]
    mark = min(marks, default=".")
    values |= {text: number.value(mark if mark in number.marks else number.marks) for text, number in numbers.items()}
    column = Column("", _number_type(values.values()))
    units = sorted({number.unit for number in numbers.values()} - {""})
    if len(units) < 2:
        is_partial = units and sum(bool(number.unit) for number in numbers.values()) < len(values)
        note = f"Only some of its values are written with {units[0]}." if is_partial else ""
        return [(replace(column, unit="".join(units), note=note), values)]
    note = f"Ambiguous: it mixes units ({', '.join(units[:6])}). Compute with the next two columns, a unit at a time."
    by_text = {text: number.unit for text, number in numbers.items()}
    number_column = replace(column, name="number", note="Its units differ: group or filter by the unit.")
    return [_text(note=note, is_ambiguous=True), (number_column, values), (Column("unit", "VARCHAR"), by_text)]


def _usual_marks(numbers: list[Number], habits: Habits) -> set[str]:
    """With no other sign, 1,234 is a thousand and more, as is $1,234; but 1.234 is common in both senses."""
    is_english = all("," in number.digits or number.unit in ("$", "£", "%") for number in numbers)
    return {"."} if is_english and not habits.looks_continental else set()


def _number_type(values: Collection[str]) -> str:
    shapes = [shape.partition(".") for shape in set(map(methodcaller("translate", _AS_ZEROS), values))]
    longest, places = (max((len(shape[part]) for shape in shapes), default=0) for part in (0, 2))
    if places > 10 or longest > 24:
        return "DOUBLE"
    return f"DECIMAL(38,{places})" if places or longest > 18 else "BIGINT"
