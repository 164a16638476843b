"""Asking about a finished report, and having it revised."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.utils import timezone
from django.utils.translation import gettext as _

from research.access import closed_to
from research.drafts.draft import Draft
from research.engine.admission import admit
from research.engine.endpoints import configured_endpoints
from research.engine.leases import LEASE
from research.engine.status import locked
from research.method.options import choose_options
from research.method.state import Progress
from research.models import DraftRevision, Exchange, Pass, Query, User
from research.refusal import Refused, expect_line
from research.reports.conversation import Conversation
from research.runs.steering import passes
from research.runs.steering.changes import commit, working_draft
from research.runs.steering.plans import LONGEST_NOTE
from research.text.languages import detect_language


def ask(query_id: UUID, question: str, author: User | None, *, hold: bool = False) -> Exchange:
    """With `hold`, no other process takes its jobs for as long as this one renews the hold."""
    if not (question := expect_line(question, LONGEST_NOTE)):
        raise Refused(_("The question is empty. Type what you need to know."))
    with locked(query_id) as query:
        _ready(query, author)
        exchange = Exchange(text=question, author=author)
        return _begin(query, Pass.Kind.ASK, exchange, hold, language=detect_language(question))


def revise(
    query_id: UUID, instruction: str, author: User | None, selected: Sequence[str] = (), *, hold: bool = False
) -> Exchange:
    """`selected` has the ids of blocks or sections. Without any, the instruction is for the whole report."""
    if not (instruction := expect_line(instruction, LONGEST_NOTE)):
        raise Refused(_("The instruction is empty. Say what should change, such as “cut this to 400 words”."))
    with locked(query_id) as query:
        draft = _ready(query, author)
        if configured_endpoints() is None:
            raise Refused(
                _(
                    "The built-in model distorts facts when it rewords them, so revising needs a stronger model."
                    " An admin can connect one on the settings page. You can still ask questions and edit by hand."
                )
            )
        if set(selected) - {section.id for section in draft.sections} - {block.id for block in draft.blocks}:
            raise Refused(_("The selected passage is no longer in the report. Select it again."))
        exchange = Exchange(text=instruction, author=author, selected=list(selected))
        return _begin(query, Pass.Kind.REVISE, exchange, hold, close_wording=False)


def work_in(query_id: UUID, number: int, author: User | None, *, hold: bool = False) -> Exchange:
    """Takes an answer into the report: where it belongs, or with a small model as a section of its own."""
    with locked(query_id) as query:
        _ready(query, author)
        asked = _exchange(query, number)
        answer = Conversation(query, closed_to(author, query)).answers.get(number, Draft())
        if not any(claim.cites and not claim.is_noise for claim in answer.claims):
            raise Refused(_("That has no cited answer to work into the report. Ask again."))
        if query.exchanges.filter(works_in=number, revision__isnull=False).exclude(decision="undone").exists():
            raise Refused(_("That answer has been worked into the report already."))
        return _begin(query, Pass.Kind.REVISE, Exchange(text=asked.text, author=author, works_in=number), hold)


def keep(query_id: UUID, number: int) -> None:
    with locked(query_id) as query:
        exchange, _revision = _revised(query, number)
        exchange.decision = "kept"
        exchange.save(update_fields=["decision"])


def undo(query_id: UUID, number: int, author: User | None) -> None:
    """Brings back the text before the revision, unless that would take back later changes too."""
    with locked(query_id) as query:
        exchange, revision = _revised(query, number)
        passes.expect_finished(query)
        draft = working_draft(query, author)
        if _wording(draft) != _wording(revision.draft):
            raise Refused(
                _(
                    "The report has changed since, and undoing this would lose that. Undo single changes in the"
                    " comparison, or restore revision %(number)d."
                )
                % {"number": revision.number - 1}
            )
        commit(query, draft, query.revisions.get(number=revision.number - 1).draft, DraftRevision.Kind.UNDO, author)
        query.report = query.latest  # also when nobody is signed in, as on the command line
        query.save(update_fields=["report"])
        exchange.decision = "undone"
        exchange.save(update_fields=["decision"])


def _ready(query: Query, author: User | None) -> Draft:
    if (current := passes.researching_pass(query)) and current.converses:
        raise Refused(_("The last question or instruction is still being worked on. Wait for it, or stop it."))
    passes.expect_finished(query)
    if not query.report_id:
        raise Refused(_("This run ended without a report, so there is nothing to work on. Ask the question again."))
    return working_draft(query, author)


def _begin(query: Query, kind: str, exchange: Exchange, hold: bool, **changes: Any) -> Exchange:
    """With the options of a quick run on today's model, which may be another than the report's."""
    first = query.passes.earliest("pk").options
    options = choose_options("quick", builtin_model=configured_endpoints() is None, audience=first.audience)
    chosen: dict[str, Any] = dict(options) | {
        "close_wording": options.close_wording or (first.close_wording and not first.entailment)
    }
    del chosen["language"], chosen["house"]
    chosen |= {name: value for name, value in changes.items() if value != ""}
    progress = Progress(focus=[], minimal=True)
    research_pass = passes.begin_later_pass(query, kind, progress, exchange.author, **chosen)
    if hold:
        research_pass.held_until = timezone.now() + LEASE
        research_pass.save(update_fields=["held_until"])
    exchange.query, exchange.research_pass, exchange.number = query, research_pass, query.exchanges.count() + 1
    exchange.save()
    admit(research_pass)
    return exchange


def _exchange(query: Query, number: int) -> Exchange:
    if exchange := query.exchanges.filter(number=number).first():
        return exchange
    raise Refused(_("The conversation has no entry %(number)d.") % {"number": number})


def _revised(query: Query, number: int) -> tuple[Exchange, DraftRevision]:
    exchange = _exchange(query, number)
    if not exchange.revision or exchange.decision == "undone":
        raise Refused(_("That made no revision, or it has been undone already."))
    return exchange, exchange.revision


def _wording(draft: Draft) -> list[object]:
    blocks = ((block.locked, [(s.id, s.text, s.cites) for s in block.sentences]) for block in draft.blocks)
    return [*(section.title for section in draft.sections), *blocks]
