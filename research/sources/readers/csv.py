"""Tables separated by commas, semicolons, tabs or bars."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from research.sources.readers.decoding import decode
from research.sources.readers.grid import numbered
from research.sources.readers.limits import MAX_BYTES
from research.sources.readers.row_writer import RowWriter
from research.sources.reading import Reading

_DELIMITERS = "\t;,|"  # the first wins a tie, since commas also stand in numbers
_DECLARED = re.compile(r'"?sep=(.)"?\n')
_SAMPLE_ROWS = 50

csv.field_size_limit(MAX_BYTES)


def read_csv(data: bytes) -> Reading:
    writer = RowWriter()
    writer.add_sheet("", numbered(_cells(data)))
    return writer.reading()


def _cells(data: bytes) -> Iterator[list[str]]:
    text = decode(data)
    if declared := _DECLARED.match(text):
        text, delimiter = text[declared.end() :], declared[1]
    else:
        delimiter = max(_DELIMITERS, key=lambda candidate: _even_rows(text[:200_000], candidate))
    yield from _rows(text, delimiter)


def _rows(text: str, delimiter: str) -> Iterator[list[str]]:
    lines = (line[0] for line in re.finditer(r".*\n|.+", text))  # StringIO would take four bytes a character
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


def _even_rows(text: str, delimiter: str) -> int:
    """How many rows the delimiter cuts into the same number of cells. csv.Sniffer fails on titles above a table."""
    widths = Counter(len(row) for row in islice(_rows(text, delimiter), _SAMPLE_ROWS) if len(row) > 1)
    return max(widths.values(), default=0)
