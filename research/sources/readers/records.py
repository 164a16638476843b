"""Nested names and values, as JSON and XML hold them. Each paragraph begins with the path to its values."""

from collections.abc import Iterator
from typing import Any

from research.sources.readers.headers import described
from research.sources.readers.limits import check_length
from research.sources.readers.prose import one_line
from research.sources.readers.tables import labelled, table_paragraphs
from research.sources.reading import Reading

_NAMING = ("name", "title", "label", "id", "key")
_LONGEST_VALUE = 500  # past this, a value is prose and gets paragraphs of its own


def records_reading(value: Any) -> Reading:
    fields = {name: _text(one) for name, one in value.items() if _is_plain(one)} if isinstance(value, dict) else {}
    paragraphs, length = [], 0
    for paragraph in _paragraphs(value, ()):
        check_length(length := length + len(paragraph))  # a path is repeated, so the text can outgrow the file
        paragraphs.append(paragraph)
    return described(paragraphs, fields)


def _paragraphs(value: Any, path: tuple[str, ...]) -> Iterator[str]:
    if isinstance(value, dict):
        yield from _record(value, path)
    elif _is_plain(value):
        yield _placed(path, _text(value))
    elif not isinstance(value, list):
        yield from (_placed(path, one_line(part)) for part in value.split("\n\n"))
    elif rows := _rows(value):
        yield from (_placed(path, row) for row in rows)
    else:
        for number, item in enumerate(value, 1):
            yield from _paragraphs(item, (*path, _name(item) or str(number)))


def _record(record: dict[str, Any], path: tuple[str, ...]) -> Iterator[str]:
    plain = {name: _text(value) for name, value in record.items() if _is_plain(value)}
    yield _placed(path, one_line(labelled(list(plain), list(plain.values()))))
    for name, value in record.items():
        if name not in plain:
            yield from _paragraphs(value, (*path, name))


def _rows(items: list[Any]) -> list[str]:
    """Empty unless the items are the rows of a table."""
    if all(isinstance(item, list) and all(map(_is_plain, item)) for item in items):
        if len(set(map(len, items))) > 1:
            return []
        return list(table_paragraphs([[_text(cell) for cell in item] for item in items]))
    if not all(isinstance(item, dict) for item in items):
        return []
    rows = [dict(_cells(item)) for item in items]
    if not all(_is_plain(cell) for row in rows for cell in row.values()):
        return []
    return [one_line(labelled(list(row), [*map(_text, row.values())])) for row in rows]


def _cells(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in record.items():
        if isinstance(value, dict):
            yield from _cells(value, f"{prefix}{name} ")
        else:
            yield f"{prefix}{name}".strip(), value


def _name(item: Any) -> str:
    fields = item.items() if isinstance(item, dict) else ()
    return next((_text(value) for name, value in fields if name.lower() in _NAMING and _is_plain(value)), "")[:80]


def _is_plain(value: Any) -> bool:
    if isinstance(value, list):
        return all(not isinstance(item, list) and _is_plain(item) for item in value)
    return not isinstance(value, dict) and len(str(value)) <= _LONGEST_VALUE


def _text(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(_text(item) or "null" for item in value)
    return str(value).lower() if isinstance(value, bool) else one_line(value or "")


def _placed(path: tuple[str, ...], text: str) -> str:
    return one_line(f"{' > '.join(filter(None, path))} — {text}") if text and any(path) else text
