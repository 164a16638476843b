"""What a report made of each page and file: cited, read, only searched, or unreadable."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any
from uuid import UUID

from django.db.models import Q
from django.utils import timezone

from research.access import Visitor, made, reports_closed_to, visible_collections
from research.documents.gaps import Gap, own_gaps
from research.exports.report import Mention, Standing
from research.models import DraftRevision, Query, Source
from research.models.stock import StockedFile
from research.reports.findings import findings_of
from research.text.quotes import source_of


@dataclass
class Entry:
    standing: Standing
    name: str  # empty for the files of collections that the reader may not see
    source: Source | None = None  # None for files that no look-up brought up
    other_versions: list[Source] = field(default_factory=list)
    reason: str = ""
    gaps: list[str] = field(default_factory=list)
    count: int = 1  # the documents that it stands for

    @property
    def mention(self) -> Mention:
        is_titled = self.source and self.source.kind in (Source.Kind.BRIEF, Source.Kind.REPORT)
        name = str(self.source) if is_titled else self.name
        return Mention(self.standing, name, self.reason, tuple(self.gaps), self.count)


class Coverage:
    """A report's readers need not be its collections': for such a `reader`, uncited files are only counted."""

    def __init__(
        self,
        query: Query,
        revision: DraftRevision | None,
        reader: Visitor | None = None,
        until: datetime | None = None,
    ) -> None:
        self._query, self._until = query, until or timezone.now()
        self._visible: set[UUID] | None = None
        self._closed: set[int] = set()
        if reader and not made(reader, query):
            self._visible = set(visible_collections(reader).values_list("pk", flat=True))
            self._closed = set(reports_closed_to(reader, query).values_list("pk", flat=True))
        claims = revision.draft.claims if revision else []
        self._cited = {source_of(quote) for claim in claims for quote in (*claim.cites, *claim.rivals)}
        self._results = list(
            query.sources.filter(kind=Source.Kind.RESULT, read_at__lte=self._until).only("calculation", "query")
        )
        self._cited |= {pk for result in self._results if result.pk in self._cited for pk in result.rests_on}

    def standing(self, source: Source) -> Standing:
        if source.pk in self._cited:
            return Standing.CITED
        if not source.text_id:
            return Standing.UNREADABLE
        return Standing.READ if source.kind == Source.Kind.BRIEF or source.pk in self._shown else Standing.SEARCHED

    def may_name(self, source: Source) -> bool:
        is_open = (
            self._may_see(source.collection_id) if source.kind == Source.Kind.FILE else source.pk not in self._closed
        )
        return is_open or source.pk in self._cited

    @cached_property
    def entries(self) -> list[Entry]:
        """One for each page or file: its newest cited version, or else the newest that was read, or could be."""
        versions: dict[object, list[Source]] = {}
        for source in self.sources:
            versions.setdefault((source.url, source.kind == Source.Kind.PAGE or source.title), []).append(source)
        entries, order = [], list(Standing)
        for rows in versions.values():
            *others, shown = sorted(rows, key=lambda row: (-order.index(self.standing(row)), row.pk))
            stored = [other for other in others if other.text_id and self.may_name(other)]
            named = Entry(self.standing(shown), shown.url, shown, stored, shown.reason, _gaps(shown))
            entries.append(named if self.may_name(shown) else Entry(named.standing, ""))
        return _counted_together([*entries, *self._other_files()])

    def as_json(self) -> dict[str, list[dict[str, Any]]]:
        others = (
            {
                "name": e.name,
                "standing": e.standing.value,
                "documents": e.count,
                "reason": e.reason or None,
                "gaps": e.gaps,
            }
            for e in _counted_together(list(self._other_files()))
        )
        return {"sources": [self._source_as_json(source) for source in self.sources], "other_files": list(others)}

    def _source_as_json(self, source: Source) -> dict[str, Any]:
        standing, shown = self.standing(source), source if self.may_name(source) else Source()
        return {
            "id": source.pk,
            "url": shown.url,
            "title": shown.title,
            "read": bool(source.text_id) and (standing != Standing.SEARCHED or self._is_of_first_method),
            "standing": standing.value,
            "reason": shown.reason or None,
            "gaps": _gaps(shown),
            **({"paper": shown.paper.model_dump(mode="json", exclude={"abstract", "copies"})} if shown.paper else {}),
            **({"sql": source.computed.sql, "computed_from": source.rests_on} if source.computed else {}),
        }

    @cached_property
    def _is_of_first_method(self) -> bool:
        """It called every stored source `read`, and a run's JSON must not change with an upgrade."""
        return not self._query.passes.exclude(progress_data__has_key="read").exists()

    def _may_see(self, collection_id: UUID | None) -> bool:
        return self._visible is None or collection_id in self._visible

    @cached_property
    def sources(self) -> list[Source]:
        sources = self._query.sources.filter(Q(read_at__lte=self._until) | Q(pk__in=self._cited))
        sources = sources.filter(~Q(kind=Source.Kind.RESULT) | Q(pk__in=self._cited))
        return list(sources.defer("fingerprint", "page_starts", "links").select_related("copy_of"))

    @cached_property
    def _shown(self) -> set[int]:
        """The sources of which a passage reached the model."""
        findings = findings_of(self._query)[: self._query.qa_pairs.filter(created__lte=self._until).count()]
        facts = (fact for finding in findings for fact in finding.facts)
        shown = {source_of(quote) for fact in facts for quote in fact.cites}
        for progress in self._query.passes.filter(created__lte=self._until).values_list("progress_data", flat=True):
            shown |= {int(pk) for pk, stretches in progress.get("stretches", {}).items() if stretches}
            shown |= set(map(source_of, progress.get("read", [])))  # as the first method noted them
        return shown | {pk for result in self._results for pk in result.rests_on}

    def _other_files(self) -> Iterator[Entry]:
        listed: dict[tuple[UUID | None, str], set[str]] = {}
        for source in self.sources:
            if source.kind == Source.Kind.FILE:
                listed.setdefault((source.collection_id, source.file_name), set()).add(source.member)
        for collection_id, file in self._stocked():
            members = listed.get((collection_id, file.name)) or listed.get((None, file.name), set())
            standing = Standing.UNREADABLE if file.reason else Standing.SEARCHED
            if (count := 1 if file.reason else file.documents - len(members)) > 0:
                gaps = [Gap(member, cause).text for member, cause in file.gaps if member not in members]
                named = Entry(standing, file.name, reason=file.reason, gaps=gaps, count=count)
                yield named if self._may_see(collection_id) else Entry(standing, "", count=count)

    def _stocked(self) -> Iterator[tuple[UUID | None, StockedFile]]:
        """Each file as it was last found."""
        seen: set[object] = set()
        for stock in self._query.stocks.filter(created__lte=self._until).order_by("-pk"):
            files = [file for file in stock.files if (stock.collection_id, file.name) not in seen]
            seen |= {(stock.collection_id, file.name) for file in files}
            yield from ((stock.collection_id, file) for file in sorted(files, key=lambda file: file.name))


def _gaps(source: Source) -> list[str]:
    """An uploaded archive's unread files have entries of their own, which not every reader may see."""
    return own_gaps(source.gaps) if source.kind == Source.Kind.FILE else source.gaps


def _counted_together(entries: list[Entry]) -> list[Entry]:
    """Those without a name become one for each standing."""
    unnamed: Counter[Standing] = Counter()
    for entry in entries:
        if not (entry.name or entry.source):
            unnamed[entry.standing] += entry.count
    named = (entry for entry in entries if entry.name or entry.source)
    return [*named, *(Entry(standing, "", count=count) for standing, count in unnamed.items())]
