import pytest

from research.refusal import Refused
from research.reports.conversation import Conversation
from research.runs import control
from research.runs.steering import conversation
from research.runs.steering.doubts import exclude_source
from research.text.messages import code_of
from tests.driving import begin, research, work
from tests.standins.model import Refusal
from tests.steering.reading import cited_paragraph, fresh, retype, texts


def answered(query, question="What do they cost?"):
    conversation.ask(query.pk, question, query.owner)
    return last(work(query))


def last(query):
    said = Conversation(fresh(query))
    return said.as_json(said.exchanges[-1])


def replies(standins, answer, **more):
    standins.model.script = lambda request: {"answer": answer(request), **more} if request.task == "reply" else None


def test_questions_get_cited_and_checked_answers_and_leave_the_report_alone(report, standins):
    revisions, plans, searches = report.revisions.count(), report.plans.count(), report.qa_pairs.count()
    for question in ("What do they cost?", "And why?", "Who says so?"):
        said = answered(report, question)
        assert said["status"] == "complete" and f"[{said['references'][0]['number']}]" in said["answer"]
        assert {(s["state"], bool(s["citations"][0]["quote"])) for s in said["sentences"]} == {("supported", True)}
    query = fresh(report)
    assert (query.revisions.count(), query.plans.count(), query.qa_pairs.count()) == (revisions, plans, searches)
    assert (query.status, query.report, query.instructions.count()) == ("complete", report.report, 0)
    assert "Q: And why?" in standins.model.calls_for("reply")[-1].request.user


def test_a_question_that_the_evidence_does_not_settle_is_researched(report):
    said, query = answered(report, "What is new on noise?"), fresh(report)
    found = query.qa_pairs.last().finding
    assert found.question == "What is new on noise?" and query.latest == report.latest
    assert said["sentences"][0]["text"] in found.answer


def test_research_for_a_question_ends_though_the_model_would_go_on(report, standins):
    replies(standins, lambda _: "", lookups=[{"tool": "search", "text": "noise"}], settled=False)
    said = answered(report)
    assert fresh(report).qa_pairs.count() == report.passes.first().progress.asked + 2
    assert (said["answer"], list(map(code_of, said["notes"]))) == (None, ["question_unsettled"])


def test_an_answer_keeps_no_invented_figure_and_no_guess(report, standins):
    def invention(request):
        number, text = request.facts[0]
        return f"{text[:-1]} at 987654 sites. [F{number}] Many people probably agree. See https://evil.example/a now."

    replies(standins, invention)
    said = answered(report)
    assert said["references"] and not any(word in said["answer"] for word in ("987654", "probably", "evil"))


def test_an_instruction_sent_as_a_question_changes_nothing_and_says_so(report):
    said = answered(report, "Cut this to 200 words")
    assert list(map(code_of, said["notes"])) == ["wants_change"] and fresh(report).latest == report.latest


def test_an_answer_loses_the_support_of_a_source_that_is_excluded_later(report, owner):
    said = answered(report)
    excluded = said["references"][0]
    exclude_source(report.pk, excluded["source_id"], owner)
    cited_it = [any(each["source_id"] == excluded["source_id"] for each in s["citations"]) for s in said["sentences"]]
    assert [s["state"] for s in last(work(report))["sentences"]] == [
        "unverified" if did else "supported" for did in cited_it
    ]


def test_an_edit_made_while_a_question_is_answered_is_checked_and_stands(report, owner):
    conversation.ask(report.pk, "What do they cost?", owner)
    retype(fresh(report), cited_paragraph(report.report)[1], lambda text: text.replace("Reportedly", "Notably", 1))
    query = work(report)
    assert [claim.state for claim in query.report.draft.claims if claim.author] == ["supported"]
    assert last(query)["references"]


def test_a_failed_question_says_why_and_can_be_resumed(report, standins):
    standins.model.script = lambda request: Refusal(401)
    said = answered(report)
    assert (said["status"], bool(said["error"]), fresh(report).status) == ("failed", True, "complete")
    standins.model.script = lambda request: "No JSON."
    control.resume(report.pk)
    assert last(work(report))["status"] == "failed"
    standins.model.script = None
    control.resume(report.pk)
    assert last(work(report))["references"]


def test_a_question_needs_words_a_finished_report_and_its_turn(report, owner):
    with pytest.raises(Refused, match="empty"):
        conversation.ask(report.pk, " \n", owner)
    with pytest.raises(Refused, match="under way"):
        conversation.ask(begin(owner).pk, "Why?", owner)
    conversation.ask(report.pk, "Why?", owner)
    with pytest.raises(Refused, match="still being worked on"):
        conversation.ask(report.pk, "And how?", owner)


def test_an_answer_is_worked_into_the_report_once(report, owner):
    said = answered(report, "What is new on noise?")
    conversation.work_in(report.pk, 1, owner)
    query = work(report)
    assert query.report.number == report.report.number + 1 and last(query)["left_out"] == []
    assert tuple(s for s in query.report.draft.sections if s.title != "Asked since") == report.report.draft.sections
    assert {sentence["text"] for sentence in said["sentences"]} <= set(texts(query.report))
    with pytest.raises(Refused, match="already"):
        conversation.work_in(report.pk, 1, owner)


def test_a_small_model_answers_with_the_sources_words_and_adds_them_as_a_section(owner, standins):
    report = research(owner, close_wording=True)
    said = answered(report)
    assert said["references"] and list(map(code_of, said["notes"])) == ["only_picked"]
    assert fresh(report).latest == report.latest and not standins.model.calls_for("reply")
    conversation.work_in(report.pk, 1, owner)
    query = work(report)
    assert query.report.draft.sections[-1].title == query.current_plan[-1].title == "What do they cost?"
