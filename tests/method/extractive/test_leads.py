"""A short answer's hops."""

import pytest

from research.drafts.draft import SUMMARY_ID
from research.reports.as_json import run_as_json
from tests.method.extractive.material import extract, page, script
from tests.standins.extractive import offered

PAGES = {
    "Quiet Harbour": "Quiet Harbour is a comedy that was shot at Long Beach and produced by Studio North.",
    "Studio North": "Studio North is a company that was founded in 1947 and still makes comedies.",
    "Long Beach": "Long Beach is a seaside town that got its charter in 1897 and has a port.",
}


@pytest.fixture
def ask(db, standins):
    """Each search finds only the page that it names."""
    standins.web.pages = {f"/{n}": page([text], title) for n, (title, text) in enumerate(PAGES.items())}

    def show(text):
        standins.web.results = [f"/{n}" for n, title in enumerate(PAGES) if title in text] or ["/2"]

    def run(question, about="Long Beach"):
        def answer(request):
            show("Studio North" if "producer" in question else about)
            return {"facts": [{"fact": offered(request)[1], "number": 1}]}

        show(question)
        reply = {"reasoning": "Quiet Harbour was founded in 1947. So it is a comedy.", "found": True, "answer": "1947"}
        script(standins, answer=answer, next_question={"about": about}, short=reply)
        query = extract(question=question, short=True, questions=4)
        return query, [pair.finding.question for pair in query.qa_pairs.all()][1:]

    return run


def test_a_name_in_the_role_that_the_request_describes_is_looked_up_unasked(ask, standins):
    query, lookups = ask("When was the producer of Quiet Harbour founded?")
    assert lookups == ["Studio North"]
    assert not standins.model.calls_for("extractive_next_question")
    assert run_as_json(query)["answer"] == "1947"


def test_otherwise_the_model_picks_one_name_from_the_facts(ask):
    assert ask("How old is the setting of Quiet Harbour?")[1] == ["Long Beach"]


def test_a_pick_that_was_not_on_offer_is_not_looked_up(ask):
    assert ask("How old is the setting of Quiet Harbour?", about="Atlantis Bay")[1] == []


def test_of_the_reasoning_only_its_conclusion_is_shown(ask):
    query, _ = ask("When was the producer of Quiet Harbour founded?")
    assert [claim.text for claim in query.report.draft.section(SUMMARY_ID).claims] == ["So it is a comedy."]


def test_a_name_that_no_source_has_is_not_answered_from_other_facts(ask, standins):
    query, lookups = ask("When was the maker of Stormy Inlet founded?")
    assert lookups == ["Stormy Inlet"]
    assert (query.status, run_as_json(query)["answer"]) == ("no_evidence", None)
    assert not standins.model.calls_for("short")
