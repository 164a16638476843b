"""JSON, in which each value keeps its name and its place."""

import json
from collections.abc import Iterator
from typing import Any

from research.sources.readers.decoding import decode
from research.sources.readers.records import records_reading
from research.sources.reading import Reading, Unreadable
from research.text.messages import Message

# Numbers stay as they are written: 1.10 is not 1.1, and a long id is not rounded.
_DECODER = json.JSONDecoder(strict=False, parse_float=str, parse_int=str, parse_constant=lambda _: None)


def read_json(data: bytes) -> Reading:
    return records_reading(parse_json(data))


def parse_json(data: bytes) -> Any:
    """Several values, as when each line has one, are a list."""
    try:
        values = list(_values(decode(data).rstrip()))
    except json.JSONDecodeError as error:
        raise Unreadable(
            Message(
                "json_not_valid",
                "The file is not valid %(format)s at line %(number)s (%(cause)s). Mend it, or rename it to .txt.",
                format="JSON",
                number=error.lineno,
                cause=error.msg,
            )
        ) from error
    return values[0] if len(values) == 1 else values


def _values(text: str) -> Iterator[Any]:
    position = 0
    while position < len(text):
        if text[position].isspace():
            position += 1
        else:
            value, position = _DECODER.raw_decode(text, position)
            yield value
