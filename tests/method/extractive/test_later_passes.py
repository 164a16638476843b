import pytest

from research.drafts.draft import State
from research.runs.steering.edits import edit_paragraph
from research.runs.steering.follow_ups import go_deeper, refresh
from research.runs.steering.instructions import instruct
from research.text.inline import plain
from tests.driving import work
from tests.method.extractive.material import GRANT, NOISE, SAVING, extract, picking, planned, script, serve


@pytest.fixture
def report(owner, standins):
    serve(standins, SAVING, NOISE, GRANT)
    script(standins, plan=planned("What of the bills and noise of heat pumps?"), answer=picking("bills", "noise"))
    return extract(owner, questions=1)


def said(query, section_id="part1"):
    return [plain(claim.text) for claim in query.report.draft.section(section_id).claims]


def test_a_refresh_puts_a_sources_new_sentence_in_the_place_of_its_old_one(report, standins):
    changed = SAVING.replace("30%", "20%")
    serve(standins, changed, NOISE, GRANT)
    refresh(report.pk, report.owner)
    query = work(report)
    assert said(query) == [changed, NOISE]
    assert {claim.state for claim in query.report.draft.claims} == {State.SUPPORTED}


def test_going_deeper_adds_to_a_section(report, standins):
    script(standins, answer=picking("Grants"))
    go_deeper(report.pk, "part1", report.owner)
    assert said(work(report)) == [SAVING, NOISE, GRANT]


def test_a_follow_up_gets_a_section_of_what_is_not_said_yet(report, standins):
    script(standins, answer=picking("Grants", "bills"))
    instruct(report.pk, "What about grants for heat pumps?", report.owner)
    query = work(report)
    assert (said(query), said(query, query.current_plan[-1].id)) == ([SAVING, NOISE], [GRANT])


def test_a_persons_edit_stays_when_the_section_is_revised(report, standins):
    (block,) = report.report.draft.section("part1").blocks
    edit_paragraph(report.pk, report.latest.number, block.id, f"{SAVING} [1] Ours is in the shed.", report.owner)
    work(report)
    script(standins, answer=picking("Grants", "noise"))
    go_deeper(report.pk, "part1", report.owner)
    assert said(work(report)) == [SAVING, "Ours is in the shed.", GRANT]
