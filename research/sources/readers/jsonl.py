"""A corpus: a line of JSON for each document, as {"id", "title", "text"}."""

import json
from typing import Any

from research.sources.readers.decoding import decode
from research.sources.readers.headers import parse_date
from research.sources.readers.prose import join, one_line
from research.sources.readers.text import text_paragraphs
from research.sources.reading import Reading, Unreadable
from research.text.messages import Message, joined

_CURE = Message(
    "line_form", "Each line must be one object, such as %(example)s.", example='{"id": "1", "title": "…", "text": "…"}'
)


def read_jsonl(data: bytes) -> list[Reading]:
    lines = enumerate(decode(data).split("\n"), start=1)
    readings = (_reading(_row(line, number), number) for number, line in lines if line.strip())
    return [reading for reading in readings if reading.text]


def _row(line: str, number: int) -> dict[str, Any]:
    try:
        row = json.loads(line.strip(), strict=False, parse_constant=lambda _: None)  # pandas writes NaN for null
    except json.JSONDecodeError as error:
        raise Unreadable(
            joined(
                Message(
                    "line_not_json",
                    "Line %(number)s is not valid JSON (%(cause)s, column %(column)s).",
                    number=number,
                    cause=error.msg,
                    column=error.colno,
                ),
                _CURE,
            )
        ) from error
    if not isinstance(row, dict) or not isinstance(row.get("text", 0), str | None):
        raise Unreadable(joined(Message("line_without_text", 'Line %(number)s has no "text".', number=number), _CURE))
    return row


def _reading(row: dict[str, Any], number: int) -> Reading:
    title = one_line(str(row.get("title") or ""))
    row_id = row.get("id", row.get("_id"))
    return Reading(
        join(text_paragraphs(row["text"] or "")) or title,
        title=title,
        publisher=one_line(str(row.get("publisher") or "")),
        published=parse_date(str(row.get("date") or "")),
        external_id=one_line(str(number if row_id is None else row_id)),
    )
