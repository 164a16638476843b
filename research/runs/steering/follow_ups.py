"""More research on a finished report: a follow-up, going deeper into a section, or a refresh."""

from math import ceil
from uuid import UUID

from django.utils.text import Truncator
from django.utils.translation import gettext as _

from research.access import closed_to
from research.engine.status import locked
from research.method.state import Inquiry, PlanItem, Progress
from research.models import Pass, Query, User, Watch
from research.refusal import Refused
from research.runs.steering import passes
from research.runs.steering.changes import working_draft
from research.runs.steering.outsiders import outsiders_sections
from research.runs.steering.plans import LONGEST_TITLE, save_plan, unused_ids
from research.text.words import count_words

_FEWEST_QUESTIONS = 2
_FEWEST_WORDS = 120


def begin_follow_up(query: Query, question: str, author: User | None) -> None:
    """Adds a section that answers the question. The caller holds the query's lock."""
    working_draft(query, author)
    title = Truncator(question).chars(LONGEST_TITLE)
    item = PlanItem(id=next(unused_ids(query)), title=title, goal=question, words=_one_section(query)[0])
    save_plan(query, [*query.current_plan, item], author)
    _research_section(query, Pass.Kind.FOLLOW_UP, Progress(focus=[item.id]), author)


def go_deeper(query_id: UUID, section_id: str, author: User | None) -> None:
    with locked(query_id) as query:
        passes.expect_finished(query)
        section, plan = working_draft(query, author).section(section_id), query.current_plan
        item = next((item for item in plan if item.id == section_id), None)
        if not (section and item):
            raise Refused(_("The report has no such section to research. Reload the page."))
        written = sum(count_words(claim.text) for claim in section.claims)
        item.words = max(item.words, written) + _one_section(query)[0]
        save_plan(query, plan, author)
        # Set by code, since a model that sees a finished section would call it covered and ask nothing.
        first = Inquiry(section_id=item.id, question=item.goal or item.title)
        _research_section(query, Pass.Kind.DEEPEN, Progress(focus=[item.id], agenda=[first]), author)


def refresh(query_id: UUID, author: User | None, watch: Watch | None = None) -> None:
    with locked(query_id) as query:
        if closed_to(author, query):
            raise Refused(
                _("A refresh reads all the report's documents, and some have not been shared with you. Ask its owner.")
            )
        passes.expect_finished(query)
        working_draft(query, author)
        progress = Progress(rereading=True, minimal=True, unsearched=sorted(outsiders_sections(query)))
        passes.begin_later_pass(query, Pass.Kind.REFRESH, progress, watch=watch)


def _research_section(query: Query, kind: str, progress: Progress, author: User | None) -> None:
    passes.begin_later_pass(query, kind, progress, author, questions=_one_section(query)[1], short=False)


def _one_section(query: Query) -> tuple[int, int]:
    """The words and questions that a section had in the first pass."""
    options, sections = query.passes.earliest("pk").options, len(query.plans.earliest("pk").sections)
    return max(_FEWEST_WORDS, options.words // sections), max(_FEWEST_QUESTIONS, ceil(options.questions / sections))
