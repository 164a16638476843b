"""Runs a query, and keeps its result as a source."""

import re
from collections.abc import Callable
from typing import NamedTuple

from django.db import transaction

from research.evidence.calculations import Calculation, Operand
from research.models import Query, Source, StoredText
from research.sources.tables import Behind, QueryFailed, Result, Table
from research.sources.tables.results import Value
from research.text.words import printable
from research.tools.tables import catalogue_of, read_tables

_DECIMALS = 6
_UNORDERED = re.compile(r"(?is)^(?!.*\b(?:order by|count|sum|avg|min|max)\b).*\b(?:limit|sample|tablesample)\b")


class Input(NamedTuple):
    source: Source
    place: int  # of the table, among the source's


def compute(
    query: Query, words: str, sql: str, tables: dict[str, Table], input_of: Callable[[str], Input]
) -> tuple[Source, list[str]]:
    """The result, and what the model should know of it. Raises QueryFailed."""
    result = catalogue_of(tables.items()).query(sql)
    if not result.behind:
        raise QueryFailed("It reads no table, so its result would be no evidence. Select from one.")
    operands = [_operand(behind, input_of(behind.table.name), sql) for behind in result.behind]
    is_sample = result.is_cut or bool(_UNORDERED.search(sql))
    source = _keep(query, words, _as_text(result), Calculation(sql=sql, operands=operands, is_sample=is_sample))
    cut = [f"Only the first {len(result.rows)} rows of a result are shown. Group, or order and limit."]
    return source, [*result.notes, *cut * result.is_cut]


def compute_again(result: Source, successors: dict[int, Source]) -> Source:
    """Over what now stands in the place of each of its sources, by id. Raises QueryFailed."""
    assert result.computed
    tables, inputs = {}, {}
    for operand in result.computed.operands:
        source = successors[operand.source_id]
        now = read_tables(((operand.file, str(source.text_id)),))
        before = read_tables(((operand.file, _digest_of(operand.source_id)),))[operand.place]
        alike = [place for place, table in enumerate(now) if table.heading == before.heading] or range(len(now))
        if not alike:
            raise QueryFailed(f"{operand.file} has no table any more.")
        place = min(
            alike, key=lambda place: (now[place].holds_totals != before.holds_totals, abs(place - operand.place))
        )
        tables[operand.name], inputs[operand.name] = now[place], Input(source, place)
    return compute(result.query, result.title, result.computed.sql, tables, inputs.__getitem__)[0]


def _digest_of(source_id: int) -> str:
    return str(Source.objects.values_list("text", flat=True).get(pk=source_id))


def _operand(behind: Behind, given: Input, sql: str) -> Operand:
    table, lowered = behind.table, sql.lower()
    return Operand(
        name=table.name,
        source_id=given.source.pk,
        origin=given.source.origin,
        file=table.file,
        place=given.place,
        rows=table.rows,
        behind=behind.count,
        places=list(behind.places),
        units={c.name: c.unit for c in table.columns if c.unit and (c.name in lowered or "*" in lowered)},
    )


def _as_text(result: Result) -> str:
    """Rows as the readers write them."""
    rows = (zip(result.columns, map(_written, row), strict=True) for row in result.rows)
    return printable("\n\n".join("; ".join(map(": ".join, row)) for row in rows)) or "No row matches."


def _written(value: Value) -> str:
    if isinstance(value, float):
        return f"{value:.{_DECIMALS}f}".rstrip("0").rstrip(".") if abs(value) >= 0.001 else f"{value:.3g}"
    return "none" if value is None else " ".join(str(value).split())


def _keep(query: Query, words: str, text: str, calculation: Calculation) -> Source:
    """The same query over the same texts is one source, whoever asks."""
    stored = calculation.model_dump(mode="json")
    with transaction.atomic():
        Query.lock(query.pk)
        content = StoredText.keep(text)
        same = query.sources.filter(kind=Source.Kind.RESULT, text=content, stale_quotes=[])
        return next((source for source in same if source.calculation == stored), None) or query.sources.create(
            kind=Source.Kind.RESULT, url=calculation.files, title=words, text=content, calculation=stored
        )
