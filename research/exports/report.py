"""Everything that a writer needs to export one revision."""

from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum

from research.drafts.draft import Draft
from research.evidence.calculations import Calculation
from research.evidence.papers import Paper
from research.text.spots import Spot


class Standing(StrEnum):
    CITED = "cited"
    READ = "read"  # some or all of its passages reached the model
    SEARCHED = "searched"  # none did
    UNREADABLE = "unreadable"


@dataclass(frozen=True)
class Mention:
    standing: Standing
    name: str  # empty for files that the reader may not know by name
    reason: str = ""
    gaps: tuple[str, ...] = ()
    count: int = 1  # the documents that it stands for


@dataclass(frozen=True)
class Reference:
    number: int  # as the reader sees it; two stored versions of one page share a number
    title: str
    url: str = ""  # http(s) for a page; empty for a file or the user's brief
    file_name: str = ""
    publisher: str = ""
    published: date | None = None
    read: date | None = None
    paper: Paper | None = None
    calculation: Calculation | None = field(default=None, hash=False)  # of a computed result


@dataclass(frozen=True)
class Quote:
    text: str
    reference: Reference
    spot: Spot = field(default_factory=Spot)
    originals: tuple["Quote", ...] = ()  # behind a quote of an earlier report; their references have no number


@dataclass(frozen=True)
class Report:
    title: str
    draft: Draft
    quotes: dict[str, Quote] = field(default_factory=dict)  # by id, for every `cites` and `rivals` in the draft
    language: str = ""
    revision: int = 1
    written: date | None = None
    partial: str = ""  # why the research stopped short, if it did
    answer: str = ""  # the exact one, where that was asked for
    mentions: tuple[Mention, ...] = ()  # every page and file that the research had before it

    @property
    def references(self) -> list[Reference]:
        by_number = {quote.reference.number: quote.reference for quote in self.quotes.values()}
        return [by_number[number] for number in sorted(by_number)]
