"""What the look-ups of one errand share: the sources laid out for them, and the ranking of their passages."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property

from research.evidence.lookups import Errand
from research.models import Document, Pass, Source
from research.sources.index import Document as IndexEntry
from research.sources.index import Found, MemoryIndex
from research.sources.passages import Span
from research.sources.preference import weight
from research.tools.browsing import Visit, browse
from research.tools.reach import resolve
from research.tools.readable import Excerpt, Readable
from research.tools.shelf import Shelf
from research.tools.tool import LookupFailed

Ranking = list[tuple[Excerpt, float]]

_PASSAGE_TOKENS, _PASSAGE_CHARACTERS = 120, 600
_MOST_RANKED = 1000
_EARLIER_PAGES = 40
_LONGEST_TURN = 5  # seconds
_indexing = threading.Lock()


@contextmanager
def _in_turn() -> Iterator[None]:
    """Threads that share the interpreter all end as late as the last. In turn, the first go on to the model early.

    One that has a book to index holds the others up only for a while.
    """
    has_turn = _indexing.acquire(timeout=_LONGEST_TURN)
    try:
        yield
    finally:
        if has_turn:
            _indexing.release()


class Desk:
    def __init__(self, shelf: Shelf, errand: Errand, named: list[Source]) -> None:
        self.shelf, self.question = shelf, errand.question
        self.share = errand.tokens // max(1, len(errand.lookups))  # the tokens of each look-up
        self.named = shelf.from_sources(named)
        self.visit = Visit()
        self.has_matched = False  # whether any query has matched anything, read or not
        self._tokens = errand.tokens
        self._names = list(dict.fromkeys(lookup.source for lookup in errand.lookups if lookup.source))
        self._resolved: dict[str, list[Readable] | str] = {}
        self._read_passages = sum(end - start for read in errand.read.values() for start, end in read)
        self._read_passages //= _PASSAGE_CHARACTERS
        self._index = MemoryIndex()
        self._indexed: dict[int, Readable] = {}

    def close(self) -> None:
        self._index.close()

    def fetch(self, queries: list[str]) -> None:
        """Makes the web searches, and reads their pages and those that the look-ups name."""
        for name in self._names:
            with suppress(LookupFailed):  # its look-up will say so
                self._resolved[name] = resolve(name, self.shelf)
        addresses = list(dict.fromkeys(found for found in self._resolved.values() if isinstance(found, str)))
        if queries or addresses:
            self.visit = browse(self.shelf, queries, addresses)

    def sources_called(self, name: str) -> list[Readable]:
        """At least one. Raises LookupFailed."""
        found = self._resolved.get(name) or resolve(name, self.shelf)
        page = self.visit.opened.get(found) if isinstance(found, str) else None
        if page and not page.text_id:
            raise LookupFailed(f"{page.url} could not be read. {page.reason} Use another source.")
        if readables := self.shelf.from_sources([page] if page else []) if isinstance(found, str) else found:
            return readables
        raise LookupFailed(f"{name} is not open to this research. Use other sources.")

    @cached_property
    def pages(self) -> list[Readable]:
        """What a search of everything ranks besides the documents and the named pages."""
        if self.shelf.only_source:
            return self.shelf.in_hand
        pages = self.shelf.from_sources([*self.visit.found, *self.visit.opened.values()])
        if self.shelf.research_pass.kind != Pass.Kind.FIRST:
            fresh = {page.address for page in pages}
            pages += [page for page in self.shelf.in_hand[-_EARLIER_PAGES:] if page.address not in fresh]
        return [page for page in pages if page not in self.named]

    def rank_documents(self, query: str, among: Sequence[int] | None) -> Ranking:
        found = self.shelf.indexes.search(query, self._limit, among)
        return self._weighed(query, found, self.shelf.from_ids(hit.document_id for hit in found))

    def rank(self, query: str, readables: Sequence[Readable]) -> list[Ranking]:
        """Those of the documents and of the pages among them, apart, as their scores don't compare."""
        documents = [readable.row.pk for readable in readables if isinstance(readable.row, Document)]
        pages = {readable.row.pk: readable for readable in readables if isinstance(readable.row, Source)}
        new = {pk: page for pk, page in pages.items() if pk not in self._indexed}
        entries = [IndexEntry(pk, page.title, page.text, published=page.row.published) for pk, page in new.items()]
        if entries:
            with _in_turn():
                self._index.add(entries)
        self._indexed |= pages
        return [
            self.rank_documents(query, documents) if documents else [],
            self._weighed(query, self._index.search(query, self._limit, list(pages)), pages) if pages else [],
        ]

    @property
    def _limit(self) -> int:
        """Enough to fill the errand alone, though the best were all read before."""
        return min(_MOST_RANKED, 20 + self._tokens // _PASSAGE_TOKENS + self._read_passages)

    def _weighed(self, query: str, found: list[Found], readables: dict[int, Readable]) -> Ranking:
        weights = {
            pk: weight(query, r.title, r.address, r.row.published, is_copy=bool(r.source and r.source.copy_of_id))
            for pk, r in readables.items()
        }
        ranking = [
            (Excerpt(readables[pk], Span(start, end, heading)), score * weights[pk])
            for pk, start, end, heading, score in found
            if pk in readables
        ]
        self.has_matched |= bool(ranking)
        return sorted(ranking, key=lambda pair: -pair[1])
