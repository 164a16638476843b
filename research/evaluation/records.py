"""The rows of a data set's file, be it JSONL, CSV or Parquet, each with its place for error messages."""

import csv
import json
import re
from collections.abc import Collection, Iterator
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from research.refusal import Refused
from research.sources.readers.decoding import decode
from research.sources.readers.limits import MAX_BYTES
from research.sources.readers.prose import visible
from research.sources.reading import Unreadable

_PARQUET = b"PAR1"
_DELIMITERS = ",;\t|"
_FENCED = re.compile(r"\A\s*```\w*(\n.*\n)```\s*\Z", re.DOTALL)

csv.field_size_limit(MAX_BYTES)


class Record(NamedTuple):
    place: str
    fields: dict[str, Any]


def read_records(path: Path, columns: Collection[str]) -> list[Record]:
    """Only `columns` are kept, under those names, however the file spells them."""
    try:
        data = path.expanduser().read_bytes()
        rows = list(_rows(data, path.suffix.lower(), columns))
    except OSError as error:
        raise Refused(f"{path} cannot be read: {error.strerror}. Check the path.") from error
    except Unreadable as error:
        raise Refused(f"{path}: {error}") from error
    if not rows:
        raise Refused(f"{path} holds no rows. Check that it was saved or downloaded in full.")
    return [Record(f"{path}, {place}", _known(fields, columns)) for place, fields in rows]


def _rows(data: bytes, suffix: str, columns: Collection[str]) -> Iterator[Record]:
    if data.startswith(b"version https://git-lfs"):
        raise Unreadable("This is a Git LFS pointer, not the data. Fetch the file with `git lfs pull`.")
    if data.startswith(_PARQUET) or suffix == ".parquet":
        yield from _parquet(data, columns)
    elif data.startswith(b"PK\x03\x04"):
        raise Unreadable("This is a workbook or an archive. Save it as CSV, or unpack it.")
    elif data.strip():
        text = _FENCED.sub(r"\1", decode(data))
        is_json = suffix in (".jsonl", ".ndjson", ".json") or text.lstrip().startswith("{")
        yield from _json(text) if is_json else _csv(text, columns)


def _name(heading: str) -> str:
    return re.sub(r"[\s_-]+", "_", heading.strip().lower())


def _known(fields: dict[str, Any], columns: Collection[str]) -> dict[str, Any]:
    return {_name(heading): _tidy(value) for heading, value in fields.items() if _name(heading) in columns}


def _tidy(value: Any) -> Any:
    if isinstance(value, str):
        return visible(value).strip() or None
    return int(value) if isinstance(value, float) and value.is_integer() else value  # pandas writes 1920 as 1920.0


def _json(text: str) -> Iterator[Record]:
    if isinstance(array := _parsed(text), list):
        rows = [Record(f"row {number}", row) for number, row in enumerate(array, 1)]
    else:
        rows = [Record(f"line {n}", _parsed(line)) for n, line in enumerate(text.split("\n"), 1) if line.strip()]
    for row in rows:
        if not isinstance(row.fields, dict):
            raise Unreadable(f"{row.place} is not a JSON object. The file needs one whole object on each line.")
        yield row


def _parsed(text: str) -> Any:
    try:
        return json.loads(text.strip(), strict=False, parse_constant=lambda _: None)  # pandas writes NaN for null
    except json.JSONDecodeError:
        return None


def _csv(text: str, columns: Collection[str]) -> Iterator[Record]:
    lines = StringIO(text).readlines()
    start, delimiter, header = _header(lines, columns)
    reader = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True, strict=True)
    number = start + 1
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells[len(header) :]):
                raise csv.Error("it has more cells than the header")
            if any(cell.strip() for cell in cells) and [_name(cell) for cell in cells[: len(header)]] != header:
                yield Record(f"line {number}", dict.fromkeys(header) | dict(zip(header, cells, strict=False)))
            number = start + reader.line_num + 1
    except csv.Error as error:
        raise Unreadable(
            f"line {number} is not valid CSV ({error}). Put text that holds the delimiter or a line break in double "
            "quotes, and double the quotes within it."
        ) from error


def _header(lines: list[str], columns: Collection[str]) -> tuple[int, str, list[str]]:
    """The first line that names a known column: where the rows begin, its delimiter, and its names."""
    for number, line in enumerate(lines, 1):
        splits = {mark: [_name(cell.strip().strip('"')) for cell in line.split(mark)] for mark in _DELIMITERS}
        delimiter = max(splits, key=lambda mark: sum(name in columns for name in splits[mark]))
        known = [name for name in splits[delimiter] if name in columns]
        if len(set(known)) < len(known):
            raise Unreadable(f"line {number} names a column twice. Remove or rename one of the two.")
        if known:
            # In a file of one column, a comma is only text.
            return number, delimiter if len(splits[delimiter]) > 1 else "\0", splits[delimiter]
    raise Unreadable(f"No line is a header. The first row must name the columns, such as {', '.join([*columns][:3])}.")


def _parquet(data: bytes, columns: Collection[str]) -> Iterator[Record]:
    import duckdb

    with TemporaryDirectory() as folder, duckdb.connect(config={"autoinstall_known_extensions": False}) as engine:
        copy = Path(folder, "rows.parquet")  # DuckDB would take a * or [ in the file's own name for a pattern
        copy.write_bytes(data)
        try:
            table = engine.read_parquet(str(copy), hive_partitioning=False)
            names = [name for name in table.columns if _name(name) in columns] or table.columns[:1]
            rows = table.select(", ".join(f"#{table.columns.index(name) + 1}" for name in names)).fetchall()
        except duckdb.Error as error:
            raise Unreadable("The Parquet file is damaged or cut short. Download it again.") from error
    for number, row in enumerate(rows, 1):
        yield Record(f"row {number}", dict(zip(names, row, strict=True)))
