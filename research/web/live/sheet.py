"""One revision as the page shows it."""

from collections import Counter
from functools import cached_property
from typing import Any

from django.utils.safestring import SafeString

from research.drafts.draft import SUMMARY_ID, Draft, Section
from research.models import DraftRevision, Query
from research.reports.citations import Citations, quote_texts
from research.reports.frame import Frame
from research.text.direction import Direction, direction_of, direction_of_language
from research.text.languages import labels_for
from research.web.live.prose import Prose


class Sheet:
    def __init__(self, query: Query, revision: DraftRevision | None, *, is_live: bool = False) -> None:
        """The live page tells what a refresh found of the sources, of an approved revision too."""
        self.query, self.frame, self._is_live = query, Frame(query, revision), is_live
        self.revision = revision
        self.draft = revision.draft if revision else Draft()
        self.language = revision.language if revision else query.language
        self.labels = labels_for(self.language)

    @property
    def title_direction(self) -> Direction:
        return direction_of(self.frame.title, direction_of_language(self.language))

    @cached_property
    def citations(self) -> Citations:
        citations = Citations(self.query, self.draft)
        self.frame.describe(() if self._is_live else citations.sources.values())
        return citations

    @cached_property
    def tally(self) -> Counter[str]:
        return Counter(claim.state.value for claim in self.draft.claims)

    @property
    def sections(self) -> list[tuple[int | None, Section, SafeString]]:
        """Each with its number, which the summary lacks, and its HTML."""
        is_changing = self.query.is_under_way and not self.frame.approval
        glowing = self.revision.changed if self.revision and self.revision.number > 1 and is_changing else ()
        prose = Prose(self.citations, frozenset(glowing))
        is_first_pass = self.query.is_under_way and not self.query.report_id  # later ones leave empty sections empty
        shown = [section for section in self.draft.sections if section.blocks or is_first_pass]
        numbers = {s.id: number for number, s in enumerate((s for s in shown if s.id != SUMMARY_ID), 1)}
        return [(numbers.get(section.id), section, prose.section(section)) for section in shown]

    @property
    def disputes(self) -> list[list[dict[str, Any]]]:
        """Pairs of quotes that disagree, each pair once."""
        pairs = {frozenset(ids := (c.cites[0], c.rivals[0])): ids for c in self.draft.claims if c.rivals and c.cites}
        texts = quote_texts(self.query) if pairs else {}
        return [
            [{"text": texts[q], "source": self.citations.source(q), "number": self.citations.number(q)} for q in pair]
            for pair in pairs.values()
        ]
