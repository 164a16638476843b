"""The query tool: SQL over the run's tables. Its result is stored as a source, and cited like one."""

import re
from collections.abc import Iterable

from research.evidence.lookups import Errand, Haul, Lookup
from research.sources.tables import QueryFailed
from research.tools.desk import Desk
from research.tools.readable import Readable
from research.tools.recording import record_readables
from research.tools.results import Input, compute
from research.tools.shelf import Shelf
from research.tools.tables import sheets_of, tables_near, tables_of
from research.tools.tool import LookupFailed, Outcome

_MOST_FILES, _LONGEST_LISTING = 8, 6000
_PURPOSE = re.compile(r"\s*--[ \t]*(.*)\n")
_LONGEST_PURPOSE = 300


def web_query(lookup: Lookup, desk: Desk) -> str:
    return ""


def run(lookup: Lookup, desk: Desk) -> Outcome:
    shelf = desk.shelf
    if not lookup.text:
        return Outcome(notes=[_on_offer(lookup, desk)])
    purpose = _PURPOSE.match(lookup.text)
    sql = lookup.text[purpose.end() if purpose else 0 :].strip()
    near = tables_near(sql, shelf)

    def source_of(name: str) -> Input:
        record_readables(shelf.query, [near[name].readable])
        source = near[name].readable.source
        assert source
        return Input(source, near[name].place)

    words = (purpose[1].strip() if purpose else "") or desk.question
    try:
        tables = {name: held.table for name, held in near.items()}
        source, notes = compute(shelf.query, words[:_LONGEST_PURPOSE], sql, tables, source_of)
    except QueryFailed as failure:
        meant = dict.fromkeys(held.readable for held in near.values())
        offer = listing(meant, shelf) if meant else _on_offer(lookup, desk)
        raise LookupFailed(f"The query “{' '.join(sql.split())[:300]}” failed. {failure}\n{offer}") from failure
    excerpts = [excerpt for result in shelf.from_sources([source]) for excerpt in result.excerpts]
    return Outcome(excerpts, notes, asked_for=True)


def hints(haul: Haul, errand: Errand, shelf: Shelf) -> list[str]:
    """What a model that has been shown some rows of a sheet needs in order to query them all."""
    sampled = {p.address for p in haul.passages if p.table and p.table.is_sheet and not p.is_computed}
    if not sampled or errand.only_source:
        return []
    sheets = [sheet for sheet in sheets_of(shelf) if sheet.address in sampled]
    return [
        "Rows that you are shown are no proof of a total, count, rank or absence: that takes a query. "
        + listing(sheets[:_MOST_FILES], shelf)
    ]


def listing(readables: Iterable[Readable], shelf: Shelf) -> str:
    """Their tables, as whoever writes SQL must know them. Past the limit, a table has only its first line."""
    lines: list[str] = []
    room = _LONGEST_LISTING
    for held in (held for readable in readables for held in tables_of(readable, shelf)):
        whole = held.table.describe()
        lines.append(whole if len(whole) < room or not lines else whole.partition("\n")[0][:200])
        room -= len(lines[-1])
    return "\n".join(["Tables to query:", *lines])[: 3 * _LONGEST_LISTING] if lines else ""


def _on_offer(lookup: Lookup, desk: Desk) -> str:
    readables = desk.sources_called(lookup.source) if lookup.source else sheets_of(desk.shelf)
    return listing(readables[:_MOST_FILES], desk.shelf) or (
        f"{lookup.source} has no table." if lookup.source else 'There is no sheet. Name a document in "source".'
    )
