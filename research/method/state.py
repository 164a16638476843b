"""A run as the method sees it. The caller loads it, lets `loop.advance` change it, and stores what changed."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Self

from pydantic import BaseModel

from research.drafts.draft import Draft, Section
from research.drafts.losses import Loss
from research.evidence.facts import Fact, Finding, Quote
from research.evidence.lookups import Lookup, Stretches
from research.method.options import Options
from research.text.messages import MessageText
from research.text.quotes import source_of

Ending = Literal["", "cap", "covered", "nothing_new", "budget", "asked"]
MOST_SECTIONS = 12
CONVERSATION = "conversation"  # the flow of a question about the report, or of an instruction to revise it
# What a pass is for and how it ended. These mean the same in every version of the method.
_LASTING = (
    "focus",
    "awaiting_review",
    "clarify",
    "unsearched",
    "minimal",
    "was_capped",
    "asked",
    "rechecks",
    "ending",
    "troubles",
    "unresearched",
    "lost_documents",
    "dead_end",
    "answer",
    "reasoning",
)


class PlanItem(BaseModel):
    id: str  # its section's id
    title: str
    goal: str
    words: int
    concludes: bool = False  # it advises or sums up, so it gets no questions and is written after the others
    sources: list[str] = []  # the documents that the planner expects to settle it
    facts: list[int] = []  # by number, those that the outline gave it
    outlined: int = 0  # how many facts there were then


class Inquiry(BaseModel):
    """A question in flight. One that comes with its text skips the writing of it."""

    key: str = ""
    section_id: str
    question: str = ""
    lookups: list[Lookup] = []
    only_source: int | None = None
    within: list[tuple[int, int]] = []  # the stretches of that source that have changed
    mends: bool = False  # its question is a sentence whose quote is gone
    is_hampered: bool = False  # its first search failed, or a provider did
    taken: list[list[int]] = []  # for each turn of look-ups, which of the passages found are its to read
    so_far: str = ""  # its answer, while it makes further look-ups
    leads: list[str] = []  # that it has given by then


class Turn(BaseModel):
    """A writer's turn on some sections, with their text as it stood when it began."""

    key: str
    kind: str  # the name of its step
    base: list[Section]
    findings: list[int] = []  # the numbers of the answers that it works in
    known: int = 0  # how many facts there were
    rechecks: list[str] = []

    @property
    def is_of_research(self) -> bool:
        """And not of the report stage."""
        return self.kind in ("revise", "check")


class Shelved(BaseModel):
    """A document that the questions' writer is told of."""

    title: str
    words: int
    read: int = 0  # of its words
    tables: str = ""  # a sheet's, as a query must know them
    headings: list[str] = []  # that are left to open


class Wish(BaseModel):
    """What a person, or a cap, asks of a pass."""

    kind: Literal["approve", "finish", "cap", "bereft", "retry", "instruct", "edit", "mend"]
    ids: list[str] = []  # the sentences to check again after an edit, or the sections to mend


class Order(NamedTuple):
    """A question about the finished report, or an instruction to revise it."""

    id: str  # of its answer's section
    text: str
    is_question: bool
    selected: Sequence[str] = ()  # ids of blocks or sections
    material: Section | None = None  # an answer to work in
    earlier: Sequence[Section] = ()  # answers, the latest first, each under its question


class Response(NamedTuple):
    answer: Draft = Draft()
    notes: Sequence[str] = ()


class Progress(BaseModel):
    """The loop's own bookkeeping for one pass. Only the method changes it."""

    focus: list[str] | None = None  # the sections that this pass works on; None for all
    awaiting_review: bool = False
    clarify: list[str] = []
    rereading: bool = False
    unsearched: list[str] = []  # the sections for which a refresh only reads the cited sources again
    minimal: bool = False  # change only what the evidence changed
    was_capped: bool = False  # the report that a minimal pass works on stopped at its cap
    keys: int = 0

    shelf: dict[str, Shelved] = {}  # by address
    stretches: Stretches = {}  # what has been read
    agenda: list[Inquiry] = []
    inquiries: list[Inquiry] = []
    asked: int = 0
    extra_questions: int = 0
    barren: int = 0  # questions in a row that brought nothing new
    covered: list[str] = []  # sections of which the model has nothing more to ask
    ending: Ending = ""
    troubles: list[MessageText] = []
    unresearched: int = 0  # questions that found nothing while searching was failing
    lost_documents: bool = False  # a collection was deleted or emptied while it was being researched
    dead_end: MessageText = ""  # why there has been nothing to read, if that can be mended

    unrevised: dict[str, list[int]] = {}  # by section, the answers that are not in it yet
    turns_open: list[Turn] = []
    rechecks: list[str] = []

    attempt: int = 1  # at the report stage, which an instruction starts again
    done: dict[str, list[str]] = {}  # by step of the report stage, the sections that have had it
    orders: dict[str, str] = {}  # the editor's, by section
    objections: dict[str, str] = {}  # the judge's, by the text of a title, heading, open question or short answer
    open_questions: list[str] = []
    answer: str = ""
    reasoning: str | None = None  # in a later pass on a short answer, the text that `answer` was taken from

    rounds: int = 0  # of research for a question about the report
    picked: list[tuple[str, ...]] = []  # the quotes that a small model chose as its answer

    @classmethod
    def of_another_version(cls, stored: dict[str, Any]) -> Self:
        return cls.model_validate({name: stored[name] for name in _LASTING if name in stored})

    @property
    def is_whole(self) -> bool:
        """It asked all its questions, and nothing hampered it."""
        return self.ending == "cap" and not self.troubles

    @property
    def is_stopped(self) -> bool:
        """By a cap or a person, so it takes up no further question."""
        return self.ending in ("budget", "asked")

    def new_key(self, kind: str) -> str:
        self.keys += 1
        return f"{kind}{self.keys}"

    def note_troubles(self, troubles: list[str]) -> None:
        self.troubles = list(dict.fromkeys([*self.troubles, *troubles]))[:5]


class Revision(BaseModel):
    kind: Literal[
        "draft", "rewrite", "revise", "outline", "polish", "tighten", "summary", "repair", "check", "stale", "report"
    ]
    draft: Draft
    findings: list[int] = []
    losses: list[Loss] = []
    note: str = ""  # its cause, in the model's words


class RunFailed(Exception):
    """The run cannot go on until its cause is mended. Its failed jobs are tried again when it resumes."""


@dataclass
class Run:
    options: Options
    progress: Progress
    request: str = ""
    instructions: list[str] = field(default_factory=list)
    title: str = ""
    plan: list[PlanItem] = field(default_factory=list)
    draft: Draft = field(default_factory=Draft)
    findings: list[Finding] = field(default_factory=list)
    given: list[Fact] = field(default_factory=list)  # what the user's own brief states
    excluded: frozenset[int] = frozenset()  # sources
    withdrawn: frozenset[str] = frozenset()  # quotes that their source no longer holds, or holds elsewhere
    wishes: list[Wish] = field(default_factory=list)
    order: Order | None = None
    name: str = ""  # of the pass, to keep its sentence ids apart from another's
    window: int = 128_000  # the model's
    tokens_left: int | None = None

    revisions: list[Revision] = field(default_factory=list)  # new since the run was loaded
    abandoned: list[str] = field(default_factory=list)  # flows whose waiting jobs are no longer wanted
    outcome: Literal["", "complete", "partial", "no_evidence"] = ""
    response: Response | None = None  # to its order

    def commit(self, revision: Revision) -> None:
        self.draft = revision.draft
        self.revisions.append(revision)

    @property
    def said(self) -> str:
        """All that the requester has said."""
        return "\n".join([self.request, *self.instructions])

    @property
    def questions(self) -> int:
        return self.options.questions + self.progress.extra_questions

    @property
    def in_focus(self) -> list[PlanItem]:
        return [item for item in self.plan if self.progress.focus is None or item.id in self.progress.focus]

    @property
    def researched(self) -> list[PlanItem]:
        return [item for item in self.in_focus if not item.concludes] or self.in_focus

    @property
    def uncovered(self) -> list[PlanItem]:
        return [item for item in self.researched if item.id not in self.progress.covered]

    def item(self, section_id: str) -> PlanItem | None:
        return next((item for item in self.plan if item.id == section_id), None)

    def usable(self, finding: Finding) -> list[Fact]:
        return list(filter(self.is_sound, finding.facts))

    def is_sound(self, fact: Fact) -> bool:
        if not (self.excluded or self.withdrawn):
            return True
        return not any(quote in self.withdrawn or source_of(quote) in self.excluded for quote in fact.cites)

    @property
    def facts(self) -> list[Fact]:
        """Those that research found, and that still stand."""
        return [fact for finding in self.findings for fact in self.usable(finding)]

    @property
    def all_facts(self) -> list[Fact]:
        """Only ever added to, so a fact's place here is its number in every prompt."""
        return [*self.given, *(fact for finding in self.findings for fact in finding.facts)]

    @property
    def quotes(self) -> dict[str, Quote]:
        return {quote.id: quote for fact in self.all_facts for quote in fact.quotes}
