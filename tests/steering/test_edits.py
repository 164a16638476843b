import re

import pytest

from research.drafts.draft import SUMMARY_ID, State
from research.refusal import Refused
from research.runs import control
from research.runs.steering.edits import lock_paragraph, restore_revision, undo_change
from research.runs.steering.instructions import instruct
from tests.driving import begin, work
from tests.steering.reading import cited_paragraph, fresh, open_turns, retype, texts

pytestmark = pytest.mark.usefixtures("standins")
NOTE = "Our own caretaker disagrees."


def claim_in(query, sentence_id):
    return next(claim for claim in query.report.draft.claims if claim.id == sentence_id)


def test_an_edited_sentence_keeps_its_citation_and_is_checked_again(report, owner):
    _, block = cited_paragraph(report.report)
    before = block.claims[0]
    retype(report, block, lambda text: text.replace("Reportedly", "Notably", 1))
    edit = fresh(report).latest
    assert (edit.kind, edit.author) == ("edit", owner)
    query = work(report)
    after = claim_in(query, before.id)
    assert (after.cites, after.state, after.author) == (before.cites, State.SUPPORTED, str(owner))
    assert query.status == "complete"
    assert texts(query.report) == texts(edit)


def test_a_figure_that_a_person_makes_up_is_doubtful(report):
    _, block = cited_paragraph(report.report, -1)
    retype(report, block, lambda text: re.sub(r"\d[\d,.]*\d", "777,123", text, count=1))
    assert [claim.state for claim in work(report).report.draft.claims if "777,123" in claim.text] == [State.DOUBTFUL]


def test_removing_a_premise_is_a_loss_and_has_the_summary_mended(report):
    _, block = cited_paragraph(report.report)
    retype(report, block, lambda text: "")
    assert {(loss["text"], loss["reason"]) for loss in fresh(report).latest.losses} == {
        (claim.text, "person") for claim in block.claims
    }
    draft = work(report).report.draft
    assert draft.section(SUMMARY_ID).claims and not any(claim.is_noise for claim in draft.claims)


def test_an_edit_while_the_model_rewrites_the_section_keeps_both(owner):
    query = work(begin(owner), lambda query: open_turns(query, "revise"))
    section = open_turns(query, "revise")[0].base[0]
    retype(query, section.blocks[0], lambda text: f"{NOTE} {text}")
    claims = work(query).report.draft.section(section.id).claims
    assert NOTE in [claim.text for claim in claims]
    assert any(claim.is_grounded for claim in claims)


def test_an_edit_of_a_revision_that_the_model_has_replaced_keeps_both(owner):
    seen = work(begin(owner), lambda query: query.latest)
    finished = work(seen)
    assert retype(seen, seen.latest.draft.sections[0].blocks[0], lambda text: f"{NOTE} {text}")
    assert sorted(texts(work(seen).report)) == sorted([NOTE, *texts(finished.report)])


def test_an_edit_during_the_summary_is_checked_before_the_run_ends(owner):
    query = work(begin(owner), lambda query: open_turns(query, "summary"))
    _, block = cited_paragraph(query.latest)
    retype(query, block, lambda text: text.replace("Reportedly", "Notably", 1))
    query = work(query)
    assert (query.status, claim_in(query, block.claims[0].id).state) == ("complete", State.SUPPORTED)


@pytest.mark.parametrize("depth", ["quick", "paper"])
def test_a_locked_paragraph_outlives_every_revision(owner, depth):
    query = work(begin(owner, depth=depth, questions=5), lambda query: query.latest)
    block = next(query.latest.draft.blocks)
    lock_paragraph(query.pk, block.id, owner)
    later = list(work(query).revisions.filter(number__gt=query.latest.number))
    assert len(later) >= 5
    for revision in later:
        assert [b.sentences for b in revision.draft.blocks if b.id == block.id] == [block.sentences]


def test_undo_reverts_one_change_and_only_once(report, owner):
    old = report.latest
    for position, note in ((0, NOTE), (-1, "So does the board.")):
        query = fresh(report)
        retype(query, cited_paragraph(query.latest, position)[1], lambda text, note=note: f"{text} {note}")
    new = fresh(report).latest.number
    undo_change(report.pk, old.number, new, 1, owner)
    undone = fresh(report).report
    assert (undone.kind, undone.author) == ("undo", owner)
    assert set(texts(undone)) ^ set(texts(old)) == {"So does the board."}
    with pytest.raises(Refused, match="undone already"):
        undo_change(report.pk, old.number, new, 1, owner)


def test_restoring_the_report_before_a_follow_up_takes_its_section_off_the_plan_and_back(report, owner):
    instruct(report.pk, "What about noise?", owner)
    followed = work(report)
    for revision in (report.report, followed.report):
        restore_revision(report.pk, revision.number, owner)
        query = fresh(report)
        assert (query.report.kind, query.report.draft) == ("restore", revision.draft)
        assert [item.id for item in query.plans.last().items] == [s.id for s in revision.draft.sections[1:]]


def test_restoring_during_a_follow_up_keeps_the_section_in_research(report, owner):
    instruct(report.pk, "What about noise?", owner)
    work(report, lambda query: open_turns(query, "revise"))
    restore_revision(report.pk, report.report.number - 1, owner)
    query = work(report)
    added = query.report.draft.sections[-1]
    assert (query.status, added.title) == ("complete", "What about noise?")
    assert any(claim.is_grounded for claim in added.claims)


def test_a_cancelled_run_without_a_report_cannot_be_edited(owner):
    query = work(begin(owner), lambda query: query.latest)
    control.cancel(query.pk)
    with pytest.raises(Refused, match="without a report"):
        retype(query, next(query.latest.draft.blocks), lambda text: NOTE)
