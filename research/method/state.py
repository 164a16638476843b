"""A run as the method sees it. The caller loads it, lets `loop.advance` change it, and stores what changed."""

import re
from dataclasses import dataclass, field
from typing import Literal

from pydantic import BaseModel

from research.drafts.draft import Draft, Section
from research.drafts.losses import Loss
from research.evidence.facts import Fact, Finding, Quote
from research.method import names
from research.method.options import Options
from research.text.messages import MessageText
from research.text.quotes import source_of
from research.text.words import overlap

Ending = Literal["", "cap", "covered", "nothing_new", "budget", "asked"]
RewriteKind = Literal["revise", "polish", "summary", "check"]
_BETWEEN_THINGS = re.compile(r",? (?:and|or|versus|vs\.?) |, ", re.IGNORECASE)


class PlanItem(BaseModel):
    id: str  # its section's id
    title: str
    goal: str
    words: int
    subject: str = ""  # of the whole request; it keeps a wrong first draft from leading the searches astray

    @property
    def own_subject(self) -> str:
        """Of a subject such as "tea and coffee", the one thing that this section is about, if it takes only one."""
        things = [thing for thing in _BETWEEN_THINGS.split(self.subject) if overlap(thing, self.goal) > 0.5]
        return things[0] if len(things) == 1 else self.subject


class Citable(BaseModel):
    """Something that a writer may cite by number: a new fact, or a sentence that already stands on quotes."""

    text: str
    cites: tuple[str, ...]
    sentence_id: str = ""
    question: str = ""

    @property
    def was_found(self) -> bool:
        """As against a statement of the user's brief, which is only there in case a writer needs it."""
        return bool(self.sentence_id or self.question)


class Step(BaseModel):
    """A question in flight. One that comes with its text skips the model's question writing."""

    key: str = ""
    section_id: str
    question: str = ""
    search: str = ""
    only_source: int | None = None
    is_lookup: bool = False  # the question is just a name


class Rewrite(BaseModel):
    """A writer's turn on some sections, with its inputs as they stood when it began."""

    key: str
    kind: RewriteKind
    base: list[Section]
    citables: list[Citable] = []
    findings: list[int] = []  # the numbers of the answers that it works in
    known: int = 0  # how many findings there were
    rechecks: list[str] = []


class Progress(BaseModel):
    """The loop's own bookkeeping for one pass."""

    focus: list[str] | None = None  # the sections that this pass works on; None for all
    awaiting_review: bool = False
    clarify: list[str] = []
    rereading: bool = False
    minimal: bool = False  # change only what the evidence changed
    was_capped: bool = False  # the report that a minimal pass works on stopped at its cap
    agenda: list[Step] = []
    steps: list[Step] = []
    asked: int = 0
    read: list[str] = []  # where the passages that were read last begin, as quote ids
    barren: int = 0  # questions in a row that brought nothing new
    unapplied: list[int] = []
    rewrites: list[Rewrite] = []
    turns: int = 0
    rechecks: list[str] = []
    ending: Ending = ""
    polished: list[str] = []
    dropped: list[str] = []  # unverified claims that left the body
    troubles: list[MessageText] = []

    def note_troubles(self, troubles: list[str]) -> None:
        self.troubles = list(dict.fromkeys([*self.troubles, *troubles]))[:5]


class Revision(BaseModel):
    kind: Literal["draft", "revise", "polish", "check", "stale", "report"]
    draft: Draft
    findings: list[int] = []
    losses: list[Loss] = []


class RunFailed(Exception):
    """The run cannot go on until its cause is mended. Its failed jobs are tried again when it resumes."""


@dataclass
class Run:
    options: Options
    progress: Progress
    request: str = ""
    plan: list[PlanItem] = field(default_factory=list)
    draft: Draft = field(default_factory=Draft)
    findings: list[Finding] = field(default_factory=list)
    given: list[Fact] = field(default_factory=list)  # what the user's own brief states
    excluded: frozenset[int] = frozenset()  # sources
    withdrawn: frozenset[str] = frozenset()  # quotes that their source no longer holds
    name: str = ""  # of the pass, to keep its sentence ids apart from another's
    tokens_left: int | None = None

    revisions: list[Revision] = field(default_factory=list)  # new since the run was loaded
    outcome: Literal["", "complete", "partial", "no_evidence"] = ""
    answer: str | None = None

    def commit(self, revision: Revision) -> None:
        self.draft = revision.draft
        self.revisions.append(revision)

    @property
    def in_focus(self) -> list[PlanItem]:
        return [item for item in self.plan if self.progress.focus is None or item.id in self.progress.focus]

    def item(self, section_id: str) -> PlanItem | None:
        return next((item for item in self.plan if item.id == section_id), None)

    def usable(self, finding: Finding) -> list[Fact]:
        return self.sound(finding.facts)

    def sound(self, facts: list[Fact]) -> list[Fact]:
        if not (self.excluded or self.withdrawn):
            return facts
        return [
            fact
            for fact in facts
            if not any(quote in self.withdrawn or source_of(quote) in self.excluded for quote in fact.cites)
        ]

    @property
    def facts(self) -> list[Fact]:
        return [fact for finding in self.findings for fact in self.usable(finding)]

    @property
    def unmentioned(self) -> list[str]:
        """What the request names and no fact speaks of."""
        return names.unmentioned(self.request, [f"{q.title} {q.text}" for fact in self.facts for q in fact.quotes])

    @property
    def quotes(self) -> dict[str, Quote]:
        facts = [*self.given, *(fact for finding in self.findings for fact in finding.facts)]
        return {quote.id: quote for fact in facts for quote in fact.quotes}
