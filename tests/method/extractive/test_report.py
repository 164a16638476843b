import pytest

from research.checking.check import VERBATIM
from research.drafts.draft import SUMMARY_ID, State
from research.method.options import choose_options
from research.method.pace import expected_calls
from research.text.inline import plain
from tests.method.extractive.material import GRANT, NOISE, SAVING, extract, picking, planned, script, serve

pytestmark = pytest.mark.usefixtures("db")
ONE = planned("What of the bills, noise and grants of heat pumps?")
TWO = planned("What of the bills of heat pumps?", "What of the noise of heat pumps?")


def said(query, section_id="part1"):
    section = query.report.draft.section(section_id)
    return [plain(claim.text) for claim in section.claims] if section else []


def test_a_section_is_its_sources_own_sentences_in_their_order_and_no_model_writes_or_judges_it(standins):
    serve(standins, SAVING, NOISE, GRANT)
    gists = ["grants cover older houses", "bills always cut by 30%", "45 decibels at night"]
    script(standins, plan=ONE, answer={"facts": [{"fact": gist, "number": 1} for gist in gists]})
    query = extract(questions=1)
    assert said(query) == [SAVING, NOISE, GRANT]
    assert {(c.state, c.reason) for c in query.report.draft.section("part1").claims} == {(State.SUPPORTED, VERBATIM)}
    steps = ["plan", "draft", "question", "answer", "summary", "check"]
    assert [call.request.task.rpartition("_")[2] for call in standins.model.calls] == steps
    assert expected_calls(query.current_pass.options) == len(steps)


def test_a_section_whose_gists_come_from_memory_is_left_out_and_its_question_stays_open(standins):
    serve(standins, SAVING, NOISE)
    answers = iter([SAVING, "Outdoor festivals at night attract tourists, vendors, musicians and pickpockets"])
    script(standins, plan=TWO, answer=lambda _: {"facts": [{"fact": next(answers, ""), "number": 1}]})
    query = extract(questions=2)
    assert (said(query), said(query, "part2")) == ([SAVING], [])
    assert query.report.draft.open_questions == ("What of the noise of heat pumps?",)


def test_no_sentence_stands_in_two_sections(standins):
    serve(standins, SAVING, NOISE, SAVING)
    script(standins, plan=TWO, answer=picking("bills"), summary={"answer": SAVING})
    query = extract(questions=3)
    assert [plain(claim.text) for claim in query.report.draft.claims] == [SAVING]


def test_a_summary_that_copies_is_asked_for_again_and_code_cites_what_it_draws_on(standins):
    serve(standins, SAVING, NOISE)
    replies = iter([SAVING, "A pump makes noise at night."])
    script(standins, plan=ONE, answer=picking("bills", "noise"), summary=lambda _: {"answer": next(replies)})
    draft = extract(questions=1).report.draft
    (conclusion,) = draft.section(SUMMARY_ID).claims
    assert (conclusion.text, conclusion.cites) == ("A pump makes noise at night.", draft.claims[-1].cites)


def test_code_and_lists_arrive_under_the_sentence_that_introduces_them(standins):
    code, items = "<pre><code>pump.start(\n    quiet=[0, 1])</code></pre>", "<ul><li>A fan</li><li>A coil</li></ul>"
    serve(standins, "Start a heat pump like so:", code, "A heat pump has two parts:", items)
    script(standins, plan=ONE, answer=picking("pump"))
    section = extract(questions=1).report.draft.section("part1")
    assert [block.kind for block in section.blocks] == ["paragraph", "code", "paragraph", "item", "item"]
    assert section.blocks[1].sentences[0].text == "pump.start(\n    quiet=[0, 1])"
    assert {claim.reason for claim in section.claims} == {VERBATIM}


def test_a_sources_rows_become_a_table_again(standins):
    serve(standins, "Model: Breeze; Noise: 45 decibels", "Model: Gale; Noise: 60 decibels")
    script(standins, plan=ONE, answer=picking("Gale"))
    (table,) = extract(questions=1).report.draft.section("part1").blocks
    assert [row.text for row in table.sentences] == ["Model | Noise", "Breeze | 45 decibels", "Gale | 60 decibels"]
    assert {row.reason for row in table.claims} == {VERBATIM}


def test_a_fact_that_needs_translating_is_the_models_and_is_judged(standins):
    serve(standins, NOISE)
    text = "室外機の騒音は夜間45デシベルである。"
    script(standins, plan=ONE, answer={"facts": [{"fact": text, "number": 1}]})
    assert said(extract(questions=1, language="ja")) == [text]
    assert text in standins.model.calls_for("plain_check")[0].request.user


def test_the_papers_writer_takes_only_the_answer_step(standins):
    assert extract(depth="paper", questions=1).status == "complete"
    tasks = {call.request.task for call in standins.model.calls}
    assert {task for task in tasks if task.startswith("extractive")} == {"extractive_answer"}
    assert "paper_revise" in tasks


def test_every_component_evolves(standins):
    twice = dict.fromkeys(("plan", "question", "answer", "report"), (2, 1))
    assert extract(options=choose_options("quick", close_wording=True, questions=1, **twice)).status == "complete"
    for step in ("plan", "question", "answer", "summary"):
        assert standins.model.calls_for(f"extractive_{step}", "revision")
        assert standins.model.calls_for(f"extractive_{step}", "merge")
