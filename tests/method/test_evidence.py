"""Code checks the model: what a careless or lying writer cannot get into a report."""

import pytest

from research.drafts.draft import State
from research.evidence.facts import Passage
from research.evidence.lines import number_lines
from research.exports.formats import FORMATS, ExportOptions
from research.method.steps.answer import ground
from tests.method.analyst import ADVICE, failing, judge, usual
from tests.method.bench import Bench, one_section, small

SALES = "Sales of heat pumps in Norway grew by {}% during 2023."
TRUE, FALSE = SALES.format(12), SALES.format(21)


def test_a_wrong_figure_under_a_real_marker_is_doubtful_and_stays_marked_in_every_export():
    bench = one_section(TRUE, f"{FALSE} [F1]")
    (claim,) = bench.draft.section("part1").claims
    assert (claim.state, "21%" in claim.reason, bench.quoted(claim)) == (State.DOUBTFUL, True, [TRUE])
    for name in ("md", "html"):
        assert b"doubtful" in FORMATS[name].write(bench.report, ExportOptions())


def test_a_doubtful_sentence_is_mended_from_its_fact():
    bench = one_section(TRUE, f"{FALSE} [F1]", repair={"repairs": [{"item": 1, "text": f"{TRUE} [F1]"}]})
    assert bench.said() == [(TRUE, State.SUPPORTED)]
    assert [fact["text"] for fact in bench.model.inputs("repair")[0]["facts"]] == [TRUE]


def test_the_judge_is_told_of_a_figure_that_the_quotes_lack():
    notes = {case["claim"]: case["note"] for case in one_section(TRUE, f"{FALSE} [F1]").model.cases}
    assert (notes[TRUE], "21%" in notes[FALSE]) == ("", True)


def test_invented_markers_links_images_and_reference_lists_are_dropped():
    junk = (
        " See [a study](https://invented.example/a) and https://invented.example/b [999]."
        " ![chart](https://invented.example/c.png) It is in doi:10.1234/invented [F998]."
        "\n\n## References\n\n1. Invented Journal, 2020"
    )
    script = {task: lambda inputs, task=task: usual(task, inputs) + junk for task in ("draft", "revise", "report")}
    bench = Bench(**script).work()
    written = bench.markdown + " ".join(s.text for draft, _ in bench.history for b in draft.blocks for s in b.sentences)
    assert "See a study" in written
    assert not any(part in written.lower() for part in ("invented", "999]", "998]"))


def test_the_judge_rules_on_what_code_cannot_see():
    strict = judge(lambda case: {"verdict": "fails", "reason": "It did grow."} if "never" in case["claim"] else None)
    bench = one_section(TRUE, TRUE.replace("grew", "never grew") + " [F1]", check=strict)
    assert "during 2023. [1] [doubtful: It did grow.]" in bench.markdown


def test_a_judge_that_never_answers_leaves_sentences_unchecked_and_the_run_partial():
    bench = one_section(TRUE, check="I cannot say.")
    assert (bench.run.outcome, bench.said()) == ("partial", [(TRUE, State.UNCHECKED)])
    assert "unchecked" in bench.markdown


def test_a_case_that_the_judge_skips_is_put_again():
    bench = one_section(
        f"{TRUE} Boilers last twenty years.", check=lambda inputs: {"rulings": usual("check", inputs)["rulings"][:1]}
    )
    assert [state for _, state in bench.said()] == [State.SUPPORTED] * 2


@pytest.mark.parametrize(("total", "state"), [("500", State.ANALYSIS), ("640", State.DOUBTFUL)])
def test_code_recomputes_a_derived_total(total, state):
    facts = ["Sales in Oslo were 200 pumps.", "Sales by Bergen dealers reached 300 units."]
    follows = judge(lambda case: {"verdict": "analysis", "rests_on": [1, 2]} if "Together" in case["claim"] else None)
    written = f"{facts[0]} [F1] {facts[1]} [F2] Together that makes {total} pumps. [F1, F2]"
    *premises, claim = one_section(" ".join(facts), written, check=follows).draft.section("part1").claims
    assert claim.state == state
    assert set(claim.premises) == {premise.id for premise in premises if state == State.ANALYSIS}


@pytest.mark.parametrize("follower", ["So order before the winter.", "Those 6 weeks suit a growing market. [F1]"])
def test_what_rests_on_advice_is_advice_and_no_finding(follower):
    follows = judge(lambda case: {"verdict": "analysis", "rests_on": [2]} if case["claim"] in follower else None)
    bench = one_section(TRUE, f"{TRUE} [F1] Allow 6 weeks. {follower}", check=follows)
    assert [state for _, state in bench.said()] == [State.SUPPORTED, State.ADVICE, State.ADVICE]


def test_each_row_of_a_table_is_checked_with_its_headers():
    table = "| Heat pumps in | Sales grew by |\n|---|---|\n| Norway | 12% [F1] |\n| Norway, later | 19% [F1] |"
    bench = one_section(TRUE, table)
    assert [state for _, state in bench.said()] == [State.SUPPORTED, State.DOUBTFUL]
    assert "Heat pumps in: Norway; Sales grew by: 12%" in [case["claim"] for case in bench.model.cases]


def test_an_untouched_sentence_is_not_judged_again():
    bench = one_section(f"{TRUE} Boilers last twenty years.")
    cases = [(case["heading"], case["claim"]) for case in bench.model.cases]
    assert ("Costs", TRUE) in cases and len(cases) == len(set(cases))


def test_a_guess_leaves_the_body_at_the_end():
    bench = one_section(TRUE, f"{TRUE} [F1] They probably hum.")
    assert "hum" not in bench.markdown
    assert "They probably hum." in bench.model.inputs("summary")[0]["unsettled"]


def test_at_paper_depth_the_check_and_the_guard_only_record():
    bench = Bench(small("paper", questions=1, report=(1, 0)), check=failing("changed"))
    bench.model.script["paper_report"] = "\n\n".join(
        f"## {t}\n\nThings changed." for t in ("Summary", "Costs", "Noise")
    )
    bench.work()
    assert {loss.reason for loss in bench.revisions("polish")[0].losses} == {"dropped"}
    assert {claim.state for claim in bench.draft.claims} == {State.UNVERIFIED}


def test_a_report_that_cites_nothing_is_no_report():
    assert one_section(TRUE, ADVICE).run.outcome == "no_evidence"


TIMBER = "Timber exports doubled in 2020."


@pytest.mark.parametrize(
    ("fact", "numbers", "text", "quote"),
    [
        ("Exports of timber doubled in 2020.", [1], None, f"The port opened in 1990. {TIMBER}"),
        ("木材の輸出は2020年に倍増した。", [2], None, TIMBER),
        ("Exports of timber doubled in 2021.", [2], TIMBER, TIMBER),
    ],
    ids=["a neighbour's number", "another language", "a wrong year"],
)
def test_a_fact_gets_the_sentence_that_it_really_rests_on_or_else_the_sources_words(fact, numbers, text, quote):
    source = f"The port opened in 1990. {TIMBER} Fishing declined."
    passages = [Passage(source_id=1, origin=1, title="Port", start=0, text=source)]
    grounded = ground(fact, numbers, number_lines(passages), passages)
    assert (grounded.text, [each.text for each in grounded.quotes]) == (text or fact, [quote])


def test_a_fact_that_points_at_no_sentence_is_dropped():
    passages = [Passage(source_id=1, origin=1, title="Port", start=0, text=TIMBER)]
    assert ground("Penguins dislike jazz.", [99], number_lines(passages), passages) is None


def test_a_fact_may_rest_on_two_passages_of_one_source_which_are_numbered_as_they_read():
    later = Passage(source_id=1, origin=1, title="Port", start=500, text=f"{TIMBER} )")
    opening = Passage(source_id=1, origin=1, title="Port", start=0, text="The harbour board opened the port.")
    lines = number_lines([later, opening])
    assert [line.text for line in lines] == [opening.text, TIMBER]
    fact = ground("The board opened the port, and timber exports doubled in 2020.", [1], lines, [later, opening])
    assert [quote.text for quote in fact.quotes] == [line.text for line in lines]
