import pytest

from research.drafts.draft import SUMMARY_ID
from research.refusal import Refused
from research.runs import control
from research.runs.steering.doubts import check_again
from research.runs.steering.follow_ups import go_deeper
from research.runs.steering.instructions import instruct
from tests.driving import begin, work
from tests.standins.model import Refusal
from tests.steering.reading import cited_paragraph, fresh, open_turns, retype, texts

pytestmark = pytest.mark.usefixtures("standins")


def tasks_told(standins, text):
    return {call.request.task for call in standins.model.calls if text in call.request.system}


def test_the_next_questions_and_revisions_carry_an_instruction(owner, standins):
    query = work(begin(owner, at_once=1), lambda query: query.qa_pairs.exists())
    instruct(query.pk, "Focus on\r\nnoise", owner)
    assert work(query).passes.count() == 1
    assert tasks_told(standins, "Focus on noise") >= {"question", "revise", "report", "summary"}


def test_an_instruction_in_the_report_stage_has_the_report_written_again(owner, standins):
    query = work(begin(owner), lambda query: open_turns(query, "summary"))
    instruct(query.pk, "Use short sentences", owner)
    assert work(query).status == "complete"
    assert tasks_told(standins, "Use short sentences") >= {"report", "summary"}


def test_finishing_now_writes_the_report_from_what_is_known(owner):
    query = work(begin(owner, questions=9, at_once=1), lambda query: query.qa_pairs.exists())
    control.finish(query.pk)
    query = work(query)
    assert (query.status, query.qa_pairs.count()) == ("complete", 1)
    assert not any(claim.is_noise for claim in query.report.draft.claims)


@pytest.mark.parametrize(("text", "cause"), [(" \n", "empty"), ("x" * 2001, "Shorten")])
def test_a_bad_instruction_is_refused(owner, text, cause):
    with pytest.raises(Refused, match=cause):
        instruct(begin(owner).pk, text, owner)


def test_a_follow_up_adds_a_section_to_the_same_history_and_reuses_its_sources(report, owner, standins):
    standins.web.results = []
    known = report.sources.count()
    instruct(report.pk, "How loud are heat pumps?", owner)
    query = work(report)
    *earlier, added = query.report.draft.sections
    assert (query.status, added.title) == ("complete", "How loud are heat pumps?")
    assert any(claim.is_grounded for claim in added.claims) and query.sources.count() == known
    assert tuple(earlier[1:]) == report.report.draft.sections[1:]
    assert query.current_pass.base_revision == report.report.number


def test_going_deeper_lengthens_that_section_alone(report, owner):
    section, _ = cited_paragraph(report.report)
    go_deeper(report.pk, section.id, owner)
    with pytest.raises(Refused, match="under way"):
        go_deeper(report.pk, section.id, owner)
    draft = work(report).report.draft
    assert {claim.text for claim in draft.section(section.id).claims} > {claim.text for claim in section.claims}
    assert all(draft.section(s.id) == s for s in report.report.draft.sections if s.id not in (section.id, SUMMARY_ID))


@pytest.mark.parametrize("ending", ["failed", "cancelled"])
def test_an_abandoned_follow_up_leaves_no_trace_in_the_next_but_a_persons_edit(report, owner, standins, ending):
    instruct(report.pk, "How loud are they?", owner)
    query = work(report, lambda query: query.latest != query.report)
    retype(query, cited_paragraph(query.latest)[1], lambda text: f"{text} We agree.")
    if ending == "failed":
        standins.model.script = lambda request: Refusal(401)
    else:
        control.cancel(query.pk)
    query = work(query)
    assert (query.current_pass.status, query.status) == (ending, "complete")
    assert [text for text in texts(query.report) if text != "We agree."] == texts(report.report)
    assert "We agree." in texts(query.report)
    standins.model.script = None
    instruct(report.pk, "Who installs them?", owner)
    query = work(query)
    titles = [section.title for section in query.report.draft.sections]
    assert titles == [*(section.title for section in report.report.draft.sections), "Who installs them?"]
    assert "We agree." in texts(query.report)


def test_a_follow_up_takes_over_from_a_check(report, owner):
    claim = cited_paragraph(report.report)[1].claims[0]
    check_again(report.pk, claim.id, owner)
    instruct(report.pk, "How loud are they?", owner)
    current = fresh(report).current_pass
    assert (current.kind, current.progress.rechecks) == ("follow_up", [claim.id])
    assert work(report).status == "complete"


def test_finishing_during_planning_says_so_and_does_not_blame_the_question(owner):
    query = begin(owner)
    control.finish(query.pk)
    assert "told to finish before it had found any evidence" in work(query).current_pass.error


def test_a_steer_that_arrives_after_the_run_has_ended_is_refused_and_becomes_no_section(report, signed_in):
    late = {"instruction": "Focus on costs", "only_steer": "1"}
    reply = signed_in.post(f"{report.get_absolute_url()}steer/", late, headers={"HX-Request": "true"})
    assert (reply.status_code, "ended before your instruction arrived" in reply.text) == (409, True)
    assert (report.passes.count(), report.instructions.count()) == (1, 0)
