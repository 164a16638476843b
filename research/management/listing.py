"""Prints rows for a person, or for a script."""

from collections.abc import Mapping, Sequence
from typing import Any

from research.management.base import RedraftCommand


def print_rows(command: RedraftCommand, rows: Sequence[Mapping[str, Any]], *, as_json: bool, if_none: str) -> None:
    """Nothing is cut or wrapped, so that `grep` finds a whole row."""
    if as_json:
        command.print_json(rows)
    elif not rows:
        command.stderr.write(if_none)
    else:
        lines = [[name.upper() for name in rows[0]], *([_cell(value) for value in row.values()] for row in rows)]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        for line in lines:
            command.stdout.write("  ".join(map(str.ljust, line, widths)).rstrip())


def _cell(value: object) -> str:
    if isinstance(value, dict):
        value = [f"{name}={each}" for name, each in value.items()]
    if isinstance(value, list):
        value = ", ".join(value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    text = "" if value is None else f"{value:,}".removesuffix(".0") if isinstance(value, int | float) else str(value)
    return "".join(letter if letter.isprintable() else " " for letter in text) or "-"
