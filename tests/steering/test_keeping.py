"""What people did stands, however the research around it ends."""

import pytest

from research.drafts.draft import SUMMARY_ID, State
from research.runs import control
from research.runs.steering import conversation
from research.runs.steering.doubts import exclude_source
from research.runs.steering.instructions import instruct
from research.text.quotes import source_of
from tests.driving import research, work
from tests.standins.model import Refusal
from tests.steering.reading import cited_paragraph, fresh, retype, texts


def break_off(query, standins, ending):
    if ending == "failed":
        standins.model.script = lambda request: Refusal(401)
    else:
        control.cancel(query.pk)
    query = work(query)
    standins.model.script = None
    assert query.current_pass.status == ending
    return query


def following_up(report):
    instruct(report.pk, "How loud are they?", report.owner)
    return work(report, lambda query: query.latest != query.report)


@pytest.mark.parametrize("ending", ["failed", "cancelled"])
def test_a_source_excluded_during_a_follow_up_that_breaks_off_supports_nothing(report, owner, standins, ending):
    claim = cited_paragraph(following_up(report).latest)[1].claims[0]
    exclude_source(report.pk, source_of(claim.cites[0]), owner)
    shown = break_off(report, standins, ending).shown_revision
    assert texts(shown) == texts(report.report)
    assert shown.draft.claim(claim.id).state == State.UNVERIFIED
    assert source_of(claim.cites[0]) not in {source_of(quote) for each in shown.draft.claims for quote in each.cites}


@pytest.mark.parametrize("ending", ["failed", "cancelled"])
def test_an_edit_whose_check_breaks_off_stands_and_is_checked_by_the_next_pass(report, owner, standins, ending):
    retype(report, cited_paragraph(report.report)[1], lambda text: text.replace("Reportedly", "Notably", 1))
    query = break_off(report, standins, ending)
    (claim,) = (claim for claim in query.shown_revision.draft.claims if claim.author)
    assert claim.state == State.UNCHECKED
    instruct(report.pk, "How loud are they?", owner)
    assert work(report).report.draft.claim(claim.id).state == State.SUPPORTED


def test_a_failed_follow_up_resumes_from_its_own_draft_with_the_edit(report, standins):
    query = following_up(report)
    retype(query, cited_paragraph(query.latest)[1], lambda text: f"{text} We agree.")
    working = fresh(report).latest.draft
    assert len(break_off(report, standins, "failed").report.draft.sections) == len(working.sections) - 1
    control.resume(report.pk)
    assert fresh(report).latest.draft == working
    query = work(report)
    assert (query.report.draft.sections[-1].title, "We agree." in texts(query.report)) == ("How loud are they?", True)


def last_word(query):
    """Which the stand-in takes for the answer."""
    return query.report.draft.section(SUMMARY_ID).claims[-1].text.rstrip(".").split()[-1]


def test_a_short_answer_follows_an_edit_of_its_reasoning_and_a_follow_up(owner, standins):
    query = research(owner, short=True, questions=1)
    assert query.answer == last_word(query)
    block = query.report.draft.section(SUMMARY_ID).blocks[0]
    retype(query, block, lambda text: "We choose geothermal.")
    assert fresh(query).answer == ""
    query = work(query)
    assert (query.answer, query.answer_is_doubtful) == ("geothermal", True)
    instruct(query.pk, "How loud are they?", owner)
    query = work(query)
    assert query.answer == last_word(query) != "geothermal"


def test_a_short_answer_follows_a_revision_and_an_edit_made_during_a_question(owner, standins):
    query = research(owner, short=True, questions=1)
    standins.model.script = lambda request: {"answer": "Ja"} if request.task == "restate" else None
    conversation.revise(query.pk, "Translate it into German", owner)
    assert work(query).answer == "Ja"
    standins.model.script = None
    conversation.ask(query.pk, "What do they cost?", owner)
    query = fresh(query)
    retype(query, query.report.draft.section(SUMMARY_ID).blocks[0], lambda text: "We choose geothermal.")
    assert work(query).answer == "geothermal"


def test_an_edit_elsewhere_leaves_a_short_answer_alone(owner, standins):
    query = research(owner, short=True, questions=1)
    retype(query, cited_paragraph(query.report)[1], lambda text: f"{text} We agree.")
    assert (work(query).answer, standins.model.calls_for("restate")) == (query.answer, [])
