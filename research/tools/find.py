"""The find tool: the passages that hold some exact words."""

from itertools import islice

from research.evidence.lookups import Lookup, interleaved
from research.sources.exact import exact_pattern
from research.tools.desk import Desk
from research.tools.readable import Readable
from research.tools.tool import LookupFailed, Outcome

_MOST_SOURCES, _MOST_HITS, _MOST_NAMED = 200, 1000, 8
_FEW_HITS = 3


def web_query(lookup: Lookup, desk: Desk) -> str:
    return ""


def run(lookup: Lookup, desk: Desk) -> Outcome:
    if not (pattern := exact_pattern(lookup.text)):
        raise LookupFailed("find needs the exact words to look for, as its text.")
    sources = desk.sources_called(lookup.source) if lookup.source else _likely(lookup.text, desk)
    spans = {
        source: [match.span() for match in islice(pattern.finditer(source.text), _MOST_HITS)]
        for source in sources[:_MOST_SOURCES]
    }
    hits = {source: spans[source] for source in sorted(spans, key=lambda source: -len(spans[source])) if spans[source]}
    if not hits:
        where = lookup.source or "the sources in hand"
        raise LookupFailed(f"“{lookup.text}” does not occur in {where}. Try fewer words, or search instead.")
    each = ([excerpt for span in found for excerpt in source.between(*span)] for source, found in hits.items())
    excerpts = list(dict.fromkeys(interleaved(each)))
    excerpts.sort(key=lambda excerpt: not excerpt.unread)  # so that asking again brings the next ones
    if len(excerpts) <= _FEW_HITS:
        excerpts += [neighbour for excerpt in excerpts for neighbour in excerpt.neighbours if neighbour.unread]
    return Outcome(excerpts, [_count(lookup.text, hits, is_cut=len(sources) > _MOST_SOURCES)], asked_for=True)


def _likely(words: str, desk: Desk) -> list[Readable]:
    """The index says which documents can hold the words, so that the others are not loaded."""
    shelf = desk.shelf
    documents = shelf.from_ids(shelf.indexes.holding(words, _MOST_SOURCES + 1, shelf.searched))
    return list(dict.fromkeys([*desk.named, *desk.pages, *documents.values(), *reversed(shelf.in_hand)]))


def _count(words: str, hits: dict[Readable, list[tuple[int, int]]], *, is_cut: bool) -> str:
    counts = [f"{source.address} ({len(found)})" for source, found in hits.items()]
    others = f" and {len(counts) - _MOST_NAMED} more sources" if len(counts) > _MOST_NAMED else ""
    least = "at least " if is_cut or any(len(found) == _MOST_HITS for found in hits.values()) else ""
    return f"Hits for “{words}”: {least}{sum(map(len, hits.values()))}, in {', '.join(counts[:_MOST_NAMED])}{others}."
