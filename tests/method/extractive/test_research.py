import pytest

from research.management.following import read_documents
from research.method.writers.extractive.kinds import kind_of
from research.runs.starting import Sourcing
from tests.method.extractive.material import GRANT, NOISE, PADDING, SAVING, extract, picking, planned, script, serve

pytestmark = pytest.mark.usefixtures("db")
ASKED = "How loud are heat pumps?"


@pytest.fixture
def documents(tmp_path, settings):
    folder, padding = tmp_path / "documents", "\n\n".join(PADDING * 3)
    folder.mkdir()
    guide = f"# Pump guide\n\n## Minutes\n\n{padding}\n\n## Sound\n\n{NOISE}\n\n{padding}"
    (folder / "guide.md").write_text(guide)
    (folder / "old.md").write_text("# Loud heat pumps in flats (withdrawn)\n\nLoud heat pumps are banned in all towns.")
    for n in range(6):
        (folder / f"{n}.md").write_text(f"# Heat pumps in town {n}\n\nHeat pumps are loud in town {n}.\n\n{padding}")
    return Sourcing(web=False, collections=[read_documents(folder, None)])


@pytest.mark.parametrize(
    ("request_", "kind"),
    [
        ("Should we swap gas boilers for heat pumps?", "decision"),
        ("How do pumps differ from boilers?", "comparison"),
        ("How should I compare two pumps?", ""),
        ("Why are pumps loud?", ""),
    ],
)
def test_a_requests_wording_tells_its_kind(request_, kind):
    assert kind_of(request_) == kind


@pytest.mark.parametrize(
    ("question", "sections"),
    [(ASKED, 2), (f"{' '.join(PADDING[:2])} {ASKED}", 4)],
)
def test_the_plan_is_sized_to_the_request(standins, question, sections):
    assert len(extract(question=question, questions=4, words=520).current_plan) == sections


@pytest.mark.parametrize(
    ("question", "titles"),
    [
        ("Should we buy pumps?", ["What it gains", "Costs and limits"]),
        ("How do pumps differ from boilers?", ["How they differ", "Pumps", "Boilers"]),
    ],
)
def test_code_gives_a_decision_and_a_comparison_their_sections(standins, question, titles):
    script(standins, plan=planned() | {"things": ["pumps", "boilers", "windmills"]})
    assert [item.title for item in extract(question=question, questions=3).current_plan] == titles


def test_the_draft_steers_the_search_and_then_the_next_question(standins):
    serve(standins, SAVING, NOISE, GRANT)
    asked = {"question": "What do they cost?", "search": "pump decibels"}
    script(standins, plan=planned(ASKED), draft="Pumps hum.", question=asked, answer=picking("decibels"))
    query = extract(questions=2)
    assert [pair.finding.question for pair in query.qa_pairs.all()] == [ASKED, "What do they cost?"]
    drafts = [call.request.text_of("draft") for call in standins.model.calls_for("extractive_question")]
    assert drafts == ["Pumps hum.", NOISE]


def test_a_section_gets_no_more_questions_once_one_finds_nothing(standins):
    serve(standins, SAVING, NOISE)
    script(standins, plan=planned(ASKED), answer=picking("decibels"))
    assert extract(questions=6).qa_pairs.count() == 2


def test_research_keeps_to_the_chosen_document_and_opens_each_heading_once(standins, documents):
    plan = planned(ASKED, sources=["Pump guide"])
    script(standins, plan=plan, question={"headings": ["Sound", "Invented"]}, answer=picking("decibels", "loud"))
    query = extract(question=ASKED, sourcing=documents, questions=2, reading=400)
    assert {source.title for source in query.sources.all()} == {"Pump guide"}
    assert "45 decibels" in query.report.draft.section("part1").claims[0].text
    shown = [call.request.text_of("headings") for call in standins.model.calls_for("extractive_question")]
    assert ["Sound" in headings for headings in shown] == [True, False]
    assert "'enum': ['Minutes', 'Sound']" in str(standins.model.calls_for("extractive_question")[0].request.body)


def test_a_document_that_is_not_in_force_is_offered_last(standins, documents):
    extract(question=ASKED, sourcing=documents, questions=1)
    offered = standins.model.calls_for("extractive_plan")[0].request.text_of("sources").splitlines()
    assert ["withdrawn" in title for title in offered] == [False] * 5 + [True]


def test_if_the_chosen_document_has_nothing_all_are_searched(standins, documents):
    script(standins, plan=planned(ASKED, sources=["Pump guide"]), answer=picking("loud in town"))
    query = extract(question=ASKED, sourcing=documents, questions=2, reading=400)
    assert [bool(pair.finding.facts) for pair in query.qa_pairs.all()] == [False, True]
