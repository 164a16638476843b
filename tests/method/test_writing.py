"""A good writer's text reaches the exported report as it was written."""

import pytest

from research.drafts.draft import State
from research.method.ports import BadReply
from tests.method.analyst import judge
from tests.method.bench import one_section

PRICE, LIFE = "The K2 pump costs 900 euros.", "Its compressor lasts 15 years."


def body(bench):
    return bench.markdown.partition("## Costs\n\n")[2].partition("\n\n## ")[0]


def test_four_right_citations_stay():
    sources = ["Oslo chose pumps.", "Bergen followed.", "The capital of Sweden did too.", "So did Aarhus."]
    bench = one_section(sources, "Several Nordic cities have switched. [F1, F2, F3, F4]")
    assert body(bench) == "Several Nordic cities have switched. [1] [2] [3] [4]"


def test_a_citation_stays_in_its_cell():
    table = "| Pump | Price | Life |\n| --- | --- | --- |\n| K2 | 900 euros [{}1] | 15 years [{}2] |"
    assert body(one_section([PRICE, LIFE], table.format("F", "F"))) == table.format("", "")


def test_a_line_break_in_a_cell_and_a_formula_are_readable():
    written = f"{PRICE} [F1] Take \\(a \\times b\\) as the yield.\n\n| Pump | Note |\n|---|---|\n| K2 | Buy<br>Fit |"
    bench = one_section(PRICE, written)
    assert "Take a × b as the yield." in body(bench)
    assert "| K2 | Buy<br>Fit |" in body(bench)


@pytest.mark.parametrize(
    ("source", "written"),
    [
        (PRICE, "At 900 euros, the K2 would suit your 4,000 homes."),
        ("This proposal sets the criteria for support.", "PEP 779 sets the criteria for support."),
        ("Sales fell during the pandemic.", "Sales fell during COVID-19."),
    ],
)
def test_a_figure_from_the_brief_and_a_number_in_a_name_pass(source, written):
    bench = one_section(source, f"{written} [F2]", given="Our town heats 4,000 homes with oil.")
    assert body(bench) == f"{written} [1]"


@pytest.mark.parametrize(
    "asked",
    [{"given": "Our town heats 4,000 homes with oil."}, {"request": "Should our 4,000 homes get heat pumps?"}],
    ids=["as a statement", "within the question"],
)
def test_what_follows_from_the_request_alone_stays_unless_its_figure_is_wrong(asked):
    follows = judge(lambda case: {"verdict": "analysis", "rests_on": [0]} if "homes" in case["claim"] else None)
    written = f"{PRICE} [F1, F2] You have 4,000 homes to fit. Another 7,300 homes can wait."
    text = body(one_section(PRICE, written, check=follows, **asked))
    assert "You have 4,000 homes to fit." in text
    assert "7,300" not in text or text.count("[doubtful") == 1


def test_condensed_text_is_not_pasted_back_and_is_no_loss():
    shorter = "The K2 costs 900 euros and lasts 15 years."
    bench = one_section(f"{PRICE} {LIFE}", f"{shorter} [F1, F2]")
    assert [claim.text for claim in bench.revisions("revise")[0].draft.claims if claim.cites] == [PRICE, LIFE]
    assert (body(bench), bench.revisions("polish")[0].losses) == (f"{shorter} [1]", [])


def test_a_supported_fact_that_a_rewrite_drops_is_recorded_as_left_out():
    bench = one_section(f"{PRICE} {LIFE}", f"{PRICE} [F1]")
    assert body(bench) == f"{PRICE} [1]"
    assert [(loss.text, loss.reason) for loss in bench.revisions("polish")[0].losses] == [(LIFE, "dropped")]


def test_labels_advice_numbered_steps_and_code_arrive_as_written():
    written = (
        "**Verdict:** buy it. {price}\n\n### How to fit it\n\nTake these steps:\n\n"
        "1. Drain the boiler.\n2. Set the mode:\n\n   ```toml\n   mode = [1]\n   __auto__ = true\n   ```\n\n"
        "3. Wait 24 hours.\n   - Do not open the valve."
    )
    bench = one_section(PRICE, written.format(price=f"{PRICE} [F1]"))
    assert body(bench) == written.format(price=f"{PRICE} [1]")
    assert {state for text, state in bench.said() if text != PRICE} == {State.ADVICE}
    assert "repair" not in bench.model.tasks


@pytest.mark.parametrize(
    ("source", "exported"),
    [
        ("Scores always lie in the interval [0, 1] after scaling.", "the interval [0, 1] after"),
        ("Repairs took a median of 14 days [9-21] in the survey.", "14 days [9-21] in"),
        ("The dose is safe (for example in adults [1] without asthma).", "(for example in adults [1] without asthma)"),
        (
            "Rates are fetched from https://api.example.org/v2/rates hourly.",
            r"https\://api.example.org/v2/rates hourly",
        ),
        ("The class calls __init__ only once.", r"calls \_\_init\_\_ only"),
        ("Parts ship in a crate of 40*30*25 cm from the depot.", r"of 40\*30\*25 cm"),
    ],
)
def test_a_sources_own_words_survive_as_text(source, exported):
    bench = one_section(source)
    assert [fact.text for fact in bench.run.facts] == [source]
    assert exported in body(bench)
    assert [state for _, state in bench.said()] == [State.SUPPORTED]


@pytest.mark.parametrize(("revenue", "state"), [("$4.2 billion", State.SUPPORTED), ("$4.2 trillion", State.DOUBTFUL)])
@pytest.mark.parametrize("padding", [0, 40], ids=["in a short document", "in a long one"])
def test_a_scale_in_a_heading_holds_for_the_figures_under_it(revenue, state, padding):
    history = "The firm has long made pumps for ports. " * padding
    source = f"# Korvo\n\n## Income (in millions of dollars)\n\nItem: Revenue; 2024: 4,213\n\n## History\n\n{history}"

    def answer(inputs):
        lines = [line for passage in inputs["passages"] for line in passage["lines"] if "4,213" in line[1]]
        return {"facts": [{"sentences": [n], "fact": "Revenue was $4,213 million in 2024."} for n, _ in lines]}

    bench = one_section(source, f"Revenue was {revenue} in 2024. [F1]", answer=answer)
    assert (bench.run.facts[0].text, bench.said()[0][1]) == ("Revenue was $4,213 million in 2024.", state)
    assert "in millions of dollars" in bench.model.cases[0]["evidence"][0]


def test_a_section_whose_writers_all_fail_states_what_was_found():
    def refuse(inputs):
        raise BadReply("No reply.")

    bench = one_section(f"{PRICE} {LIFE}", refuse, revise=refuse)
    assert body(bench) == f"{PRICE} [1] {LIFE} [1]"
