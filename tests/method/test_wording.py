"""Close wording: a small model picks and concludes, and its sources do the stating."""

import random

import pytest

from research.method.answers import number_lines, quotes_for
from research.method.budget import expected_calls
from research.method.evidence import Passage, Quote, evidence_in
from research.method.state import Citable
from research.method.veto import veto
from research.method.wording import as_stated, hold_summary, keeps_close
from research.runs.reports import quote_texts
from research.text.draft import SUMMARY_ID, Block, Section, Sentence, State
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


def test_a_sentence_that_looks_back_brings_the_one_before_it():
    pumps = passage(1, "Pumps", NOISE, "This limit protects sleeping neighbours.")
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
@pytest.mark.parametrize("lead", ["They probably suit everyone.", "They come with no significant cost."])
def test_a_lead_that_fails_its_check_or_denies_something_is_left_out(standins, lead):
    serve(standins, {"/a": page([SAVING, NOISE, GRANT, *prose(1)])})
    facts = {"facts": [{"fact": text, "sentences": []} for text in (SAVING, NOISE, GRANT)]}
    script(standins, answer=lambda _: facts, report=lambda _: lead)
    claims = research(questions=1, close_wording=True).report.draft.section("part1").claims
    assert [claim.text for claim in claims] == [SAVING, NOISE, GRANT]
    assert len(standins.model.calls_for("report")) == 1
