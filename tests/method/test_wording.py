"""Close wording: a small model picks and concludes, and its sources do the stating."""

import random

import pytest
from research.method.check import VERBATIM
from research.method.gists import quotes_for
from research.method.wording import as_stated, hold_body, hold_summary, keeps_close

from research.checking.figures import veto
from research.drafts.draft import SUMMARY_ID, Block, Section, Sentence, State
from research.evidence.facts import Passage, Quote, evidence_in
from research.evidence.lines import number_lines
from research.method.budget import expected_calls
from research.method.state import Citable
from research.reports.citations import quote_texts
from research.text.inline import plain
from tests.driving import research
from tests.method.test_evidence import page, prose, script, serve
from tests.standins.web import WORDS

SAVING = "Heat pumps can cut heating bills by about 30% in mild winters."
NOISE = "Outdoor units should stay below 45 decibels at night."
GRANT = "Grants cover a third of the price for older houses."


def stated(text, title="RFC 12: Pumps", published="2019-03-04"):
    quote = Quote(id="q", text=text, title=title, published=published, origin=1)
    assert not veto(as_stated(quote), evidence_in([quote]))
    return as_stated(quote)


def passage(source, title, *sentences):
    return Passage(source_id=source, origin=source, start=0, title=title, text=" ".join(sentences))


def facts_for(gist, numbers, *passages, **how):
    return [fact.text for fact in quotes_for(gist, numbers, number_lines(list(passages)), list(passages), **how)]


@pytest.mark.parametrize(
    "text", ["We are around 10%.", "It is weak.", "I think so.", "The pump proposed here is quiet.", "That suits us."]
)
def test_a_sentence_that_depends_on_its_source_names_it(text):
    assert stated(text) == f"RFC 12 (March 2019): “{text}”"


@pytest.mark.parametrize("text", ["Phase I started in 2018.", "The US market is weak.", SAVING])
def test_other_sentences_stand_as_they_are(text):
    assert stated(text) == text


def test_a_long_title_is_cut_at_a_word():
    title = "A long comparison of twelve heat pumps in the old houses of three cold towns."
    assert (
        stated("We like it.", title, "")
        == "A long comparison of twelve heat pumps in the old houses of…: “We like it.”"
    )


def test_a_sources_now_is_dated_in_its_own_clause():
    assert (
        stated("The target is 9%, but it currently uses 8%.") == "The target is 9%, but it, as of March 2019, uses 8%."
    )
    assert stated("The pump currently uses 8%.", published="") == "The pump currently uses 8%."


@pytest.mark.parametrize(
    ("text", "fact"),
    [
        ("Most pumps work (at https://example.com/list).", "Most pumps work."),
        ("Tests (for example in Oslo) agree (except in winter).", "Tests agree (except in winter)."),
        ("Pumps are quiet [3, 4] and cheap [", "Pumps are quiet and cheap"),
        ("Noise: the noise is low.", "The noise is low."),
        ("Myth: pumps are loud.", "Myth: pumps are loud."),
    ],
)
def test_examples_addresses_footnotes_and_repeated_labels_are_left_out(text, fact):
    assert stated(text) == fact


def test_a_gist_finds_its_sentence_despite_a_wrong_number_and_a_reversed_meaning():
    assert facts_for("Heat pumps raise bills by 30%", [2], passage(1, "Pumps", SAVING, NOISE)) == [SAVING]


def test_a_gist_that_no_sentence_bears_out_gives_no_fact():
    assert facts_for("Subsidies double every year", [1], passage(1, "Pumps", SAVING, NOISE)) == []


@pytest.mark.parametrize("subject", ["This limit", "However, it", "To be fair, it"])
def test_a_sentence_that_looks_back_brings_the_one_before_it(subject):
    pumps = passage(1, "Pumps", NOISE, f"{subject} protects sleeping neighbours.")
    assert facts_for("protects sleeping neighbours", [2], pumps) == [pumps.text]


def test_a_source_that_speaks_of_itself_does_not_look_back():
    pumps = passage(1, "Pumps", NOISE, "This report compares twelve models.")
    assert facts_for("compares twelve models", [2], pumps) == ["Pumps: “This report compares twelve models.”"]


def test_a_hops_gist_takes_a_sentence_from_each_source_that_it_joins():
    film = passage(1, "Quiet Harbour", "Quiet Harbour is a 1989 comedy.", "The film was directed by Studio North.")
    studio = passage(2, "Studio North", "Studio North was founded in 1947.")
    gist = "Quiet Harbour was directed by Studio North, founded in 1947"
    assert set(facts_for(gist, [1], film, studio, each_source=True)) == {
        "Quiet Harbour: “The film was directed by Studio North.”",
        studio.text,
    }


@pytest.mark.parametrize("seed", range(30))
def test_whatever_the_gist_a_fact_is_its_sources_own_words(seed):
    rng = random.Random(seed)
    words = [*WORDS["things"], *WORDS["measure"], "we", "it", "not", "12%", "2021"]
    passages = [
        passage(source, "Notes", *(" ".join(rng.choices(words, k=9)).capitalize() + "." for _ in range(4)))
        for source in (1, 2)
    ]
    lines = number_lines(passages)
    gist = " ".join([*rng.choice(lines).text.split()[2:], *rng.choices(words, k=3)])
    (fact,) = quotes_for(gist, [rng.randint(-1, 12)], lines, passages)
    (quote,) = fact.quotes
    assert quote.text in fact.text
    assert any(quote.text in each.text for each in passages)


@pytest.mark.parametrize(
    ("text", "fact", "is_close"),
    [
        ("Heat pumps can cut bills by about 30%.", SAVING, True),
        ("Heat pumps cut heating bills by about 30% in mild winters.", SAVING, False),
        ("Heat pumps can cut heating bills by 30%.", SAVING, False),
        ("Heat pumps can cut heating bills by about 40%.", SAVING, False),
        ("Heat pumps cannot cut heating bills by about 30%.", SAVING, False),
        ("Outdoor units stay below 45 decibels at night.", NOISE, False),
        ("Outdoor units should stay below 45 decibels, delighting picky suburban neighbours.", NOISE, False),
    ],
)
def test_a_rewording_may_shorten_but_not_shift(text, fact, is_close):
    assert keeps_close(text, fact) == is_close


def test_a_summary_keeps_its_answer_and_gets_an_overstated_finding_back():
    written = (Sentence("", "Yes, for 30% lower bills."), Sentence("", "Heat pumps cut heating bills by 30%.", ("2",)))
    citables = [Citable(text=SAVING, cites=("a",)), Citable(text=NOISE, cites=("b",))]
    held = hold_summary(Section(SUMMARY_ID, "Summary", (Block("", "paragraph", written),)), citables, "heat pumps")
    assert [(claim.text, claim.cites, claim.premises) for claim in held.claims] == [
        ("Yes, for 30% lower bills.", (), ("1", "2")),
        (SAVING, ("1",), ()),
    ]


def test_a_garbled_figure_brings_its_own_finding_into_the_summary_once():
    garbled = Sentence("", "Outdoor units should stay below decibels at night, and raise 30%.", ("2", "1"))
    written = (Sentence("", "Yes."), garbled, garbled)
    citables = [Citable(text=SAVING, cites=("a",)), Citable(text=NOISE, cites=("b",))]
    held = hold_summary(Section(SUMMARY_ID, "Summary", (Block("", "paragraph", written),)), citables, "heat pumps")
    assert [claim.text for claim in held.claims] == ["Yes.", SAVING, NOISE]


@pytest.mark.usefixtures("db")
def test_a_section_is_the_writers_conclusion_and_then_its_sources_words(standins):
    serve(standins, {"/a": page([SAVING, NOISE, GRANT, *prose(1)])})
    gists = [{"fact": "bills always fall by 30%", "sentences": [2]}, {"fact": "45 decibels at night", "sentences": [1]}]
    gists.insert(0, {"fact": "grants for older houses", "sentences": [3]})
    lead = "They pay off, within limits."
    written = "The findings show that they pay off, within limits. Bills always fall by 30%. [1]"
    plan = {"sections": [{"title": "Heat pumps", "goal": "What of bills, decibels and grants?"}]}
    script(standins, plan=lambda _: plan, answer=lambda _: {"facts": gists}, report=lambda _: written)
    query = research(questions=1, close_wording=True)
    claims = query.report.draft.section("part1").claims
    assert [(claim.text, claim.state) for claim in claims] == [
        (lead, State.ANALYSIS),
        (SAVING, State.SUPPORTED),
        (NOISE, State.SUPPORTED),
        (GRANT, State.SUPPORTED),
    ]
    assert [quote_texts(query)[claim.cites[0]] for claim in claims[1:]] == [SAVING, NOISE, GRANT]
    assert not standins.model.calls_for("revise")
    assert len(standins.model.calls) == expected_calls(query.current_pass.options)


@pytest.mark.usefixtures("db")
def test_the_plan_asks_each_sections_first_question_and_the_draft_steers_the_rest(standins):
    standins.model.script = lambda request: (
        {"sections": [{"title": "Costs", "goal": "What do they cost?"}]} if request.task == "plan" else None
    )
    query = research(questions=2, at_once=1, close_wording=True)
    first, second = (pair.finding.question for pair in query.qa_pairs.all())
    assert first == "What do they cost?" != second
    assert len(standins.model.calls_for("question")) == 1


@pytest.mark.usefixtures("db")
def test_a_later_question_is_not_shown_the_sentences_that_are_facts_already(standins):
    serve(standins, {"/a": page([SAVING, NOISE, *prose(1)])})
    script(standins, answer=lambda _: {"facts": [{"fact": SAVING, "sentences": []}]})
    research(questions=2, at_once=1, close_wording=True)
    assert [
        (SAVING in call.request.user, NOISE in call.request.user) for call in standins.model.calls_for("answer")
    ] == [
        (True, True),
        (False, True),
    ]


@pytest.mark.usefixtures("db")
@pytest.mark.parametrize(
    "lead", ["They probably suit everyone.", "They come with no significant cost.", "Only older houses gain."]
)
def test_a_lead_that_fails_its_check_denies_or_generalises_is_left_out(standins, lead):
    serve(standins, {"/a": page([SAVING, NOISE, GRANT, *prose(1)])})
    facts = {"facts": [{"fact": text, "sentences": []} for text in (SAVING, NOISE, GRANT)]}
    script(standins, answer=lambda _: facts, report=lambda _: lead)
    claims = research(questions=1, close_wording=True).report.draft.section("part1").claims
    assert [claim.text for claim in claims] == [SAVING, NOISE, GRANT]
    assert len(standins.model.calls_for("report")) == 1


def test_a_gist_from_memory_does_not_pass_for_a_sentence_with_two_of_its_words():
    gist = "Outdoor festivals at night attract tourists, vendors, musicians and pickpockets"
    assert facts_for(gist, [2], passage(1, "Pumps", SAVING, NOISE)) == []


def test_a_definition_is_found_although_its_words_are_the_titles():
    pumps = passage(1, "Heat pumps move outdoor heat", "Heat pumps move outdoor heat into a house.", GRANT)
    assert facts_for("Heat pumps move outdoor heat", [1], pumps) == ["Heat pumps move outdoor heat into a house."]


def test_a_long_list_does_not_win_by_having_every_word():
    inventory = f"The index covers {', '.join(WORDS['things'][:30])}, grants, prices, older towns and houses."
    assert facts_for("grants for older houses in towns", [], passage(1, "Pumps", inventory, GRANT)) == [GRANT]


@pytest.mark.parametrize(
    "text",
    ["Quiet pumps have these parts:", "Quiet pumps suit the cases mentioned above.", "```\nquiet pumps = 4 + 5\n```"],
)
def test_a_sentence_that_cannot_stand_alone_is_no_fact(text):
    assert facts_for(text, [1], passage(1, "Notes", text)) == []


def test_a_document_that_is_not_in_force_is_named_with_its_status():
    assert stated(SAVING, "RFC 12: Pumps (rejected)") == f"RFC 12 (March 2019, rejected): “{SAVING}”"


def test_a_tables_row_stays_whole_and_keeps_its_first_header():
    row = "With: a grant; Gives: a third off. It comes with no conditions"
    assert facts_for("comes with no conditions", [1], passage(1, "Pumps", f"{SAVING}\n\n{row}")) == [row]


@pytest.mark.usefixtures("db")
def test_rows_that_two_questions_find_stand_in_one_table_with_their_quotes(standins):
    rows = ["Model: Breeze; Noise: 45 decibels; Price: 900", "Model: Gale; Noise: 60 decibels; Price: 700"]
    others = [f"Model: Mark {n}; Noise: 7{n} decibels; Price: 50{n}" for n in range(3)]
    serve(standins, {"/a": page([*rows, *others, SAVING, *prose(1)])})
    plan = {"sections": [{"title": "Heat pumps", "goal": "What of model, noise and price?"}]}
    answers = iter([[rows[0], SAVING], [rows[1]]])
    script(
        standins,
        plan=lambda _: plan,
        answer=lambda _: {"facts": [{"fact": text, "sentences": []} for text in next(answers)]},
        summary=lambda _: {"answer": "Choose by noise.", "reasons": "Breeze makes just 45 decibels of noise. [2]"},
    )
    query = research(questions=2, at_once=1, close_wording=True)
    table = query.report.draft.section("part1").blocks[-1]
    assert [row.text for row in table.sentences] == [
        "Model | Noise | Price",
        "Breeze | 45 decibels | 900",
        "Gale | 60 decibels | 700",
    ]
    assert [(row.reason, quote_texts(query)[row.cites[0]]) for row in table.claims] == [(VERBATIM, r) for r in rows]
    assert rows[0] in standins.model.calls_for("summary")[0].request.user
    assert query.report.draft.section(SUMMARY_ID).claims[-1].text == "Breeze makes just 45 decibels of noise."


@pytest.mark.parametrize(
    ("written", "lead"),
    [
        ("Pumps pay off in most older houses, while boilers are banned.", "Pumps pay off in most older houses."),
        ("Pumps pay off in most older houses, but slowly.", "Pumps pay off in most older houses, but slowly."),
        ("Pumps, with grants, pay off.", "Pumps, with grants, pay off."),
    ],
)
def test_a_leads_afterthought_is_cut_and_its_reservation_is_not(written, lead):
    section = Section("part1", "Costs", (Block("", "paragraph", (Sentence("", written),)),))
    assert hold_body(section, [Citable(text=NOISE, cites=("a",), sentence_id="s1")]).claims[0].text == lead


def test_one_row_brings_the_rest_of_a_short_table():
    rows = ["Model: Breeze; Noise: very low", "Model: Gale; Noise: rather high"]
    pumps = passage(1, "Pumps", "\n\n".join([*rows, "Town: Oslo; Share: well over half"]))
    assert facts_for("Gale has high noise", [2], pumps) == rows


@pytest.mark.parametrize(
    "text", ["Pumps run __init__.py at 2*3*4 hertz.", "Keep C:\\*.log and `this`.", "A snake_case."]
)
def test_a_sources_stars_and_underscores_stay_text(text):
    assert plain(stated(text)) == text
    assert plain(stated(f"We say: {text}", "On **kwargs**", "")) == f"On **kwargs**: “We say: {text}”"


@pytest.mark.usefixtures("db")
def test_facts_from_three_sources_get_no_lead(standins):
    facts = (SAVING, NOISE, GRANT)
    serve(standins, {f"/{n}": page([text, *prose(n)[:2]]) for n, text in enumerate(facts)})
    script(standins, answer=lambda _: {"facts": [{"fact": text, "sentences": []} for text in facts]})
    claims = research(questions=1, close_wording=True).report.draft.section("part1").claims
    assert {claim.text for claim in claims} == set(facts)
    assert not standins.model.calls_for("report")
