"""The judge reads as a reader does: headings and what frames the report, and each sentence after the one before."""

import pytest

from research.drafts.draft import State
from tests.method.analyst import ADVICE, SECTIONS, failing, judge
from tests.method.bench import Bench, one_section, small

PRICE = "The K2 pump costs 900 euros."
FALSE, TRUE = "Why pumps are free", "What pumps cost"
FRAMES = {
    "title": {"plan": {"title": FALSE, "sections": SECTIONS[:1]}},
    "section's title": {"plan": {"title": "Pumps", "sections": [{"title": FALSE}]}},
    "heading": {"report": f"{ADVICE}\n\n### {FALSE}\n\n{PRICE} [F1]"},
    "open question": {"summary": {"summary": ADVICE, "open": [FALSE]}},
}
BUILD, LEANING = "Python 3.13 has a free-threaded build.", "That build is experimental."
OTHER = "Python 3.12 has a debug build."


def repairing(text):
    return {"repairs": [{"item": 1, "text": text}]}


@pytest.mark.parametrize("frame", FRAMES)
def test_a_false_frame_is_repaired(frame):
    report = one_section(PRICE, **FRAMES[frame], check=failing("free"), repair=repairing(TRUE)).markdown
    assert (TRUE in report, FALSE in report) == (True, False)


@pytest.mark.parametrize("repair", [{"repairs": []}, repairing(""), repairing("Pumps are free"), "No."])
@pytest.mark.parametrize("frame", FRAMES)
def test_a_false_frame_that_is_not_repaired_is_removed(frame, repair):
    report = one_section(PRICE, **FRAMES[frame], check=failing("free"), repair=repair).markdown
    assert "free" not in report and f"{PRICE} [1]" in report


def test_a_false_short_answer_is_no_answer():
    check = judge(lambda case: "fails" if case["role"] == "short answer" else None)
    assert Bench(small(short=True), check=check).work().run.outcome == "no_evidence"


def reader(case):
    if case["claim"] == LEANING:
        return {"verdict": "supported" if case["after"] == BUILD else "fails", "leans": True}
    return "fails" if case["claim"] == BUILD and not case["evidence"] else None


def test_a_sentence_whose_antecedent_was_cut_is_judged_again():
    bench = one_section(f"{OTHER} {BUILD} {LEANING}", f"{OTHER} [F1] {LEANING} [F3]", check=judge(reader))
    assert [case["after"] for case in bench.model.cases if case["claim"] == LEANING] == [BUILD, OTHER]
    assert f"{LEANING} [1] [doubtful" in bench.markdown


def test_a_sentence_whose_antecedent_a_repair_removed_is_judged_again():
    written = f"{OTHER} [F1] {BUILD} {LEANING} [F2]"
    bench = one_section(f"{OTHER} {LEANING}", written, check=judge(reader), repair=repairing(""))
    assert [item["text"] for item in bench.model.inputs("repair")[0]["items"]] == [BUILD, f"{LEANING} [F2]"]
    assert bench.said() == [(OTHER, State.SUPPORTED), (LEANING, State.DOUBTFUL)]


def test_a_sentence_whose_antecedent_a_person_removed_is_judged_again():
    bench = Bench(small(questions=1), {"a.md": f"{OTHER} {BUILD} {LEANING}"}, check=judge(reader)).work("summary")
    bench.retype(bench.draft.section("part1").blocks[0], lambda text: text.replace(f"{BUILD} [1] ", ""))
    assert bench.work().said() == [(OTHER, State.SUPPORTED), (LEANING, State.DOUBTFUL)]


def test_an_unverified_sentence_that_the_next_leans_on_stays_and_is_marked():
    bench = one_section(LEANING, f"They probably hum. {BUILD} {LEANING} [F1]", check=judge(reader))
    assert f"## Costs\n\n{BUILD} [unverified] {LEANING} [1]\n" in bench.markdown


def test_the_judge_sees_the_heading_and_each_quotes_source_and_lead_up():
    bench = one_section(f"{BUILD} {LEANING}", f"{ADVICE}\n\n### Status\n\nFree threading is on trial. [F2]")
    case = next(case for case in bench.model.cases if "on trial" in case["claim"])
    assert case["heading"] == "Costs: Status"
    assert all(part in case["evidence"][0] for part in ("source1.md", BUILD, LEANING))
