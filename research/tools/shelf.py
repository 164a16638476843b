"""The documents and pages that a pass may read just now."""

from collections.abc import Iterable
from datetime import datetime
from functools import cached_property

from django.db.models import QuerySet

from research.documents.retrieval import Indexes
from research.documents.rights import collections_of
from research.evidence.lookups import Stretches
from research.models import Document, Pass, Source, Upload
from research.models.queries import FINISHED
from research.sources.names import Label
from research.text.quotes import source_of
from research.tools.earlier import earlier_reports
from research.tools.readable import Readable


class Shelf:
    """Gives one `Readable` for each text, and never one that a person has excluded."""

    def __init__(self, research_pass: Pass, read: Stretches, only_source: int | None = None) -> None:
        self.research_pass, self.query, self.only_source = research_pass, research_pass.query, only_source
        self.since = _last_report(research_pass) if research_pass.kind == Pass.Kind.REFRESH else None
        self.may_browse = self.query.use_web and not only_source
        chosen = () if only_source else collections_of(self.query)
        self._collections = [collection for collection in chosen if str(collection.pk) not in research_pass.closed]
        self.indexes = Indexes(self._collections)
        self.sources = list(self.query.sources.defer("fingerprint", "links"))
        self.excluded = {source.url for source in self.sources if source.excluded and not source.computed}
        earlier = (s for s in self.sources if s.text_id and (s.read_at < research_pass.created or s.copy_of_id))
        # A refresh's searches pass over these. A cited file is compared, and any other is new once it is replaced.
        claims = self.query.latest.draft.claims if self.since and self.query.latest else []
        cited = {source_of(quote) for claim in claims for quote in claim.cites}
        self.reported = {s.url for s in earlier if self.since and (s.kind != Source.Kind.FILE or s.pk in cited)}
        self.read = read
        self._files = {
            (source.url, source.text_id): source for source in self.sources if source.kind == Source.Kind.FILE
        }
        self._readables: dict[tuple[str, str | None], Readable] = {}

    @cached_property
    def documents(self) -> QuerySet[Document]:
        ready = Document.objects.filter(upload__collection__in=self._collections, upload__state=Upload.State.READY)
        return ready.filter(upload__created__gt=self.since) if self.since else ready

    @cached_property
    def searched(self) -> list[int] | None:
        """The ids of the documents that a search keeps to; None for all."""
        return list(self.documents.values_list("pk", flat=True)) if self.since else None

    @cached_property
    def labels(self) -> dict[int, Label]:
        rows = self.documents.order_by("pk").values_list("pk", "upload__name", "external_id", "title")
        labels = {pk: Label(f"{name}#{row}" if row else name, title) for pk, name, row, title in rows}
        return {pk: label for pk, label in labels.items() if self.offers(label.address)}

    @cached_property
    def in_hand(self) -> list[Readable]:
        """The sources that no collection's index holds: the newest version of each page that the run has read."""
        if self.only_source:
            return self.from_sources(source for source in self.sources if source.pk == self.only_source)
        pages = {page.url: page for page in self.sources if page.kind == Source.Kind.PAGE and page.text_id}
        pages |= {report.url: report for report in earlier_reports(self.research_pass)}
        return self.from_sources(page for page in pages.values() if self.offers(page.url) and not page.stale_quotes)

    def offers(self, address: str) -> bool:
        return address not in self.excluded and address not in self.reported

    def from_ids(self, ids: Iterable[int]) -> dict[int, Readable]:
        """In the order given."""
        wanted = list(dict.fromkeys(ids))
        found = self.documents.select_related("upload").defer("links").in_bulk(wanted)
        documents = (found[pk] for pk in wanted if pk in found and self.offers(found[pk].address))
        return {d.pk: self._readable(d, d.address, self._files.get((d.address, d.text_id))) for d in documents}

    def from_sources(self, sources: Iterable[Source]) -> list[Readable]:
        usable = (source for source in sources if source.text_id and not source.excluded)
        return list(dict.fromkeys(self._readable(source, source.url, source) for source in usable))

    def _readable(self, row: Document | Source, address: str, source: Source | None) -> Readable:
        read = sorted(self.read.get(source.pk, [])) if source else []
        return self._readables.setdefault((address, row.text_id), Readable(row, address, source, read, self.indexes))


def _last_report(research_pass: Pass) -> datetime:
    earlier = research_pass.query.passes.filter(pk__lt=research_pass.pk, kind__in=[Pass.Kind.FIRST, Pass.Kind.REFRESH])
    return (earlier.filter(status__in=FINISHED).order_by("pk").last() or research_pass).created
