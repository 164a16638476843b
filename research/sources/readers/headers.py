"""A document's title, publisher and date, from "Name: value" lines at its top."""

import re
from datetime import date, datetime

from research.sources.readers.prose import join, opening_heading, unwrap
from research.sources.reading import Reading
from research.text.messages import MessageText
from research.text.titles import with_status

_FIELD = re.compile(r":?([A-Za-z][\w-]{0,30}(?: [\w-]+)?):(?:\s+(.*)|$)")
_PLACEHOLDER = re.compile(
    r"^Microsoft \w+ - |^\(?(untitled|anonymous|(word )?document)\W?\d*$|\.(docx?|pdf|dvi|tex|indd|qx[dp])$",
    re.IGNORECASE,
)
_TITLE_NAMES = ("title", "subject")
_DATE_NAMES = ("date", "published", "created", "updated")
_PUBLISHER_NAMES = ("publisher", "organization", "organisation")


def parse_fields(lines: list[str]) -> dict[str, str]:
    """Empty unless every line is a field or continues one."""
    fields: dict[str, list[str]] = {}
    values = None
    for line in lines:
        if field := _FIELD.fullmatch(line.rstrip()):
            values = fields.setdefault(field[1], [])
            values.append(field[2] or "")
        elif values is not None and line[:1] in " \t-":
            values.append(line)
        else:
            return {}
    return {name: unwrap(parts) for name, parts in fields.items()}


def split_headers(text: str) -> tuple[dict[str, str], str]:
    """Takes off a first paragraph in the style of RFC 822, if it names a title."""
    first, *rest = re.split(r"\n[^\S\n]*\n", text.lstrip(), maxsplit=1)
    fields = parse_fields(first.split("\n"))
    return (fields, "".join(rest)) if _field(fields, _TITLE_NAMES) else ({}, text)


def fields_paragraph(fields: dict[str, str]) -> str:
    return "; ".join(f"{name}: {value}" for name, value in fields.items() if value)


def described(paragraphs: list[str], fields: dict[str, str], gaps: tuple[MessageText, ...] = ()) -> Reading:
    return Reading(
        join(paragraphs),
        title=with_status(_title(fields) or opening_heading(paragraphs), _field(fields, ("status",))),
        publisher=_field(fields, _PUBLISHER_NAMES),
        published=parse_date(_field(fields, _DATE_NAMES)),
        gaps=gaps,
    )


def stated_title(title: str) -> str:
    """Programs fill a document's title property with its file name or a placeholder."""
    return "" if _PLACEHOLDER.search(title.strip()) else title.strip()


def parse_date(text: str) -> date | None:
    """None for a date without a year, or one such as 01/02/2024 that can be read in two ways."""
    if not (year := re.search(r"(?<!\d)[12]\d{3}", text)):
        return None
    from dateutil.parser import parse

    orders = (False,) if year.start() == 0 else (True,) if re.match(r"\d+\.\d", text) else (False, True)
    try:
        days = {parse(text, default=datetime(1, 1, 1), dayfirst=order, ignoretz=True).date() for order in orders}
    except (ValueError, OverflowError):
        return None
    return days.pop() if len(days) == 1 else None


def _title(fields: dict[str, str]) -> str:
    """A numbered series opens with its acronym and number ("RFC: 793"), which is how people cite it."""
    title = _field(fields, _TITLE_NAMES)
    series, number = next(iter(fields.items()), ("", ""))
    is_numbered = series.isupper() and series != "ID" and number.isdecimal()
    return f"{series} {number}: {title}" if title and is_numbered else title


def _field(fields: dict[str, str], names: tuple[str, ...]) -> str:
    lowered = {name.lower(): value for name, value in fields.items()}
    return next((lowered[name] for name in names if lowered.get(name)), "")
