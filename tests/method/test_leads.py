"""A short answer's hops under close wording."""

import pytest

from research.drafts.draft import SUMMARY_ID, State
from research.method import names
from research.reports.citations import run_as_json
from tests.driving import research
from tests.method.test_evidence import page, script
from tests.standins.replies import NUMBERED

PAGES = {
    "Quiet Harbour": "Quiet Harbour is a comedy that was shot at Long Beach and produced by Studio North.",
    "Studio North": "Studio North is a company that was founded in 1947 and still makes comedies.",
    "Long Beach": "Long Beach is a seaside town that got its charter in 1897 and has a port.",
}


@pytest.fixture
def ask(db, standins):
    """Each search finds only the page that it names."""
    padding = "# " + "Notes on it follow " * 30
    standins.web.pages = {f"/{n}": page([text, padding], title) for n, (title, text) in enumerate(PAGES.items())}

    def show(text):
        standins.web.results = [f"/{n}" for n, title in enumerate(PAGES) if title in text] or ["/2"]

    def run(question, about="Long Beach"):
        def answer(request):
            number, text = NUMBERED.findall(request.user)[0]
            show("Studio North" if "producer" in question else about)
            return {"facts": [{"fact": text, "sentences": [int(number)]}]}

        show(question)
        reply = {"reasoning": "Quiet Harbour was founded in 1947. So it is old.", "found": True, "answer": "1947"}
        script(standins, answer=answer, question=lambda _: {"about": about}, short=lambda _: reply)
        query = research(question=question, short=True, close_wording=True, questions=4)
        return query, [pair.finding.question for pair in query.qa_pairs.all()][1:]

    return run


def test_a_name_in_the_role_that_the_request_describes_is_looked_up_unasked(ask, standins):
    query, lookups = ask("When was the producer of Quiet Harbour founded?")
    assert lookups == ["Studio North"]
    assert not standins.model.calls_for("question")
    assert run_as_json(query)["answer"] == "1947"


def test_otherwise_the_model_picks_one_name_from_the_facts(ask, standins):
    _, lookups = ask("How old is the setting of Quiet Harbour?")
    assert lookups == ["Long Beach"]
    assert len(standins.model.calls_for("question")) == 1


def test_a_pick_that_was_not_on_offer_is_not_looked_up(ask):
    assert ask("How old is the setting of Quiet Harbour?", about="Atlantis Bay")[1] == []


def test_of_the_reasoning_only_its_conclusion_is_shown(ask):
    query, _ = ask("When was the producer of Quiet Harbour founded?")
    summary = query.report.draft.section(SUMMARY_ID)
    assert [(claim.text, claim.state) for claim in summary.claims] == [("So it is old.", State.ANALYSIS)]


def test_a_name_that_no_source_has_is_not_answered_from_other_facts(ask, standins):
    query, lookups = ask("When was the maker of Stormy Inlet founded?")
    assert lookups == ["Stormy Inlet"]
    assert (query.status, run_as_json(query)["answer"]) == ("no_evidence", None)
    assert not standins.model.calls_for("short")


def test_names_come_with_the_words_that_introduce_them():
    text = "A French film, written and directed by Studio of the North in May, about Long Beach's port."
    assert names.with_roles(text) == [("Studio of the North", "written and directed by"), ("Long Beach", "")]


def test_a_name_is_mentioned_only_if_one_piece_of_evidence_has_it():
    request = "Is Quiet Harbour older than Long Beach's port?"
    assert names.unmentioned(request, ["A quiet film.", "A harbour film.", "Long Beach is a town."]) == [
        "Quiet Harbour"
    ]
