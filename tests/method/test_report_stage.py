"""From the answers to the report: outline, sections, conclusions, editor, summary and one repair."""

import re

import pytest

from research.drafts.draft import SUMMARY_ID, State
from tests.method.analyst import ADVICE, SECTIONS, TITLE, failing, usual
from tests.method.bench import Bench, one_section, small

DECISION = {"title": TITLE, "sections": [{"title": "Decision", "concludes": True}, *SECTIONS]}
NOTE = "Our own caretaker disagrees."


def headings(bench):
    return re.findall(r"^#{1,2} (.*)", bench.markdown, re.MULTILINE)[:-1]  # but for the references


def outline(*sections, title=""):
    return {"title": title, "sections": [{"was": was, "title": name, "facts": facts} for was, name, facts in sections]}


def test_the_report_is_named_and_delivers_the_decision_that_was_planned():
    bench = Bench(plan=DECISION).work()
    assert headings(bench) == [TITLE, "Summary", "Decision", "Costs", "Noise"]
    assert f"## Decision\n\n{ADVICE}\n" in bench.markdown


def test_the_outline_may_retitle_reorder_add_and_drop_and_gives_each_section_its_facts():
    bench = Bench(outline=outline((0, "Grants", [4, 999]), (1, "Prices", [2, 1]), title="Pumps pay")).work()
    assert headings(bench) == ["Pumps pay", "Summary", "Grants", "Prices"]
    facts = [fact.text for fact in bench.run.facts]
    said = [[claim.text for claim in section.claims] for section in bench.draft.sections[1:]]
    assert said == [[facts[3]], [facts[1], facts[0]]]
    assert {loss.text for loss in bench.revisions("outline")[0].losses} == set(facts[3:])


def test_the_outline_cannot_drop_a_section_that_a_person_worked_in():
    bench = Bench(outline=outline((1, "Prices", []))).work("question")
    bench.retype(bench.draft.section("part2").blocks[0], lambda text: NOTE)
    assert headings(bench.work())[2:] == ["Prices", "Noise"]
    assert NOTE in bench.markdown


def test_the_outline_keeps_to_a_reviewed_plan():
    bench = Bench(small(review_plan=True), outline=outline((0, "Grants", [1]), (2, "Din", [4]), (1, "Prices", [1])))
    assert (bench.work().run.progress.awaiting_review, bench.history) == (True, [])
    bench.wish("approve")
    assert headings(bench.work())[2:] == ["Costs", "Noise"]


def test_a_section_that_found_nothing_is_an_open_question_and_no_guess():
    bench = Bench(small(questions=1)).work()
    assert headings(bench)[2:] == ["Costs", "Open questions"]
    assert bench.draft.open_questions == (SECTIONS[1]["goal"],)


def test_a_section_is_written_from_its_own_evidence():
    bench = Bench().work()
    shown = {i["section"]["title"]: [fact["text"] for fact in i["facts"]] for i in bench.model.inputs("report")}
    assert shown == {bench.run.item(f.section_id).title: [fact.text for fact in f.facts] for f in bench.run.findings}


def test_a_concluding_section_gets_no_questions_and_is_written_from_the_others():
    bench = Bench(small(questions=4), plan=DECISION).work()
    assert {finding.section_id for finding in bench.run.findings} == {"part2", "part3"}
    last = bench.model.inputs("report")[-1]
    assert (last["section"]["title"], [other["title"] for other in last["others"]]) == ("Decision", ["Costs", "Noise"])


def test_the_editor_reads_the_whole_and_only_the_section_that_it_names_is_changed():
    orders = [{"section": n, "order": order} for n, order in ((2, "Cut the last."), (2, "Be brief."), (9, "Go."))]
    bench = Bench(editor={"orders": orders}).work()
    assert [section["title"] for section in bench.model.inputs("editor")[0]["sections"]] == ["Costs", "Noise"]
    (revision,) = bench.revisions("tighten")
    assert revision.note == bench.model.inputs("tighten")[0]["order"] == "Cut the last. Be brief."
    assert [len(bench.said(id_)) for id_ in ("part1", "part2")] == [3, 2]
    assert [loss.text for loss in revision.losses] == [bench.run.findings[1].facts[-1].text]


def test_the_editor_is_offered_what_the_writers_left_out():
    bench = Bench(report=lambda inputs: usual("report", inputs | {"facts": inputs["facts"][:2]})).work()
    unused = [fact["text"] for fact in bench.model.inputs("editor")[0]["facts"]]
    assert unused == [finding.facts[2].text for finding in bench.run.findings]


def test_the_summary_is_written_last_from_the_final_text_and_leads_the_report():
    bench = Bench(plan=DECISION, editor={"orders": [{"section": 2, "order": "Cut the last."}]}).work()
    writers = [task for task in bench.model.tasks if task != "check"]
    assert writers[-4:] == ["report", "editor", "tighten", "summary"]
    seen = bench.model.prompts("summary")[0].user
    assert all(claim.text in seen for section in bench.draft.sections[1:] for claim in section.claims)
    assert bench.revisions("tighten")[0].losses[0].text not in seen
    assert bench.draft.sections[0].id == SUMMARY_ID


def test_there_is_one_repair_which_is_checked_and_touches_only_what_failed():
    source = "The K2 pump costs 900 euros. Its compressor lasts 15 years."
    written = "The K2 is cheap to buy. [F1] Its compressor never fails. [F2]"
    repair = {"repairs": [{"item": 1, "text": "It never wears out. [F2]"}, {"item": 7, "text": "Stray."}]}
    bench = one_section(source, written, check=failing("never"), repair=repair)
    assert bench.said() == [("The K2 is cheap to buy.", State.SUPPORTED), ("It never wears out.", State.DOUBTFUL)]
    assert bench.model.tasks.count("repair") == 1


def test_a_repaired_row_keeps_its_cells():
    table = "| Pump | Price |\n|---|---|\n| K2 | 950 euros [F1] |"
    repair = {"repairs": [{"item": 1, "text": "| K2 | 900 euros [F1] |"}]}
    assert "| K2 | 900 euros [1] |" in one_section("The K2 pump costs 900 euros.", table, repair=repair).markdown


@pytest.mark.parametrize("task", ["survey", "draft", "revise", "outline", "report", "editor", "tighten", "summary"])
def test_a_step_that_always_fails_does_not_cost_the_report(task):
    bench = Bench(editor={"orders": [{"section": 1, "order": "Cut the last."}]})
    failed = 0
    while not bench.work(task).run.outcome:
        bench.do(next(job for job in bench.ready if job.task == task), error="No reply.")
        failed += 1
    assert failed and all(finding.facts[0].text in bench.markdown for finding in bench.run.findings)
