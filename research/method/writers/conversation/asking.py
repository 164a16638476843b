"""Answers a question from the report's evidence, with more research if that is needed. The report stays as it is."""

from dataclasses import replace
from typing import NoReturn

from research.drafts.draft import Draft, Section
from research.drafts.selection import Selection
from research.evidence.facts import Answer
from research.evidence.lookups import Lookup
from research.method import inquiries
from research.method.citing import Ledger
from research.method.jobs import Jobs, Waiting
from research.method.prose import read_sections
from research.method.reading import Found
from research.method.state import CONVERSATION, Inquiry, Order, Response, Run
from research.method.steps.question import in_turn
from research.method.steps.reply import reply
from research.method.writers.conversation import vetting
from research.method.writers.extractive import answer, revise
from research.text.messages import Message

_MOST_ROUNDS = 2
_UNSETTLED = Message("question_unsettled", "The sources that were read do not settle this.")
_WANTS_CHANGE = Message(
    "wants_change", "This asks for a change to the report, which a question never makes. Use Revise."
)
_ONLY_PICKED = Message(
    "only_picked",
    "These are the closest passages in the sources. An answer that reasons from them needs a stronger model.",
)


def respond(run: Run, jobs: Jobs, order: Order) -> Response:
    progress = run.progress
    key = f"{CONVERSATION}/{progress.attempt}.{progress.rounds}"
    run = replace(run, draft=replace(run.draft, struck=()), instructions=[*run.instructions, order.text])
    if run.options.close_wording:
        return _from_passages(run, jobs, key, order)
    may_look = progress.rounds < _MOST_ROUNDS and progress.ending == "cap"
    said = reply(run, jobs, key, order, may_look=may_look)
    if said.wants_change:
        return Response(notes=[_WANTS_CHANGE])
    if may_look and (said.lookups or not said.answer.strip()):
        _research(run, order, said.missing, in_turn([each.model_dump() for each in said.lookups]))
    written = read_sections(said.answer, [Section(order.id, order.text)], Ledger(run).wording)
    draft = Draft(tuple(vetting.attributed(run, key, [], written)))
    draft = vetting.vetted(run, jobs, key, Draft(), draft, Selection({order.id: (0, 0)}))
    return Response(answer=draft, notes=[] if said.settled and draft.claims else [_UNSETTLED])


def pick(run: Run, jobs: Jobs, inquiry: Inquiry, found: Found) -> Answer:
    """A small model picks passages, here also among those that the report has used."""
    picked = answer.answer(replace(run, findings=[]), jobs, inquiry, found)
    run.progress.picked = [fact.cites for fact in picked.facts]
    return picked


def _from_passages(run: Run, jobs: Jobs, key: str, order: Order) -> Response:
    if not run.progress.rounds:
        _research(run, order, "", [])
    ledger = Ledger(run)
    numbers = dict.fromkeys(number for cites in run.progress.picked for number in ledger.behind(cites))
    written = Section(order.id, order.text, tuple(revise.blocks_of([(n, ledger.facts[n]) for n in numbers])))
    draft, _ = vetting.checked(run, jobs, key, Draft(), Draft(tuple(vetting.attributed(run, key, [], [written]))))
    return Response(answer=draft, notes=[_ONLY_PICKED if draft.claims else _UNSETTLED])


def _research(run: Run, order: Order, question: str, lookups: list[Lookup]) -> NoReturn:
    """The loop takes the question up, and comes back here with its facts."""
    run.progress.rounds += 1
    inquiry = Inquiry(section_id=order.id, question=" ".join(question.split()) or order.text, lookups=lookups)
    run.progress.agenda.insert(0, inquiry)
    inquiries.begin(run)
    raise Waiting
