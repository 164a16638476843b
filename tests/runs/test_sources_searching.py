"""What a whole run does when searching goes wrong."""

import socket
from datetime import timedelta
from io import StringIO
from urllib.parse import parse_qs, urlsplit

import pytest
from django.core.management import call_command
from django.utils import timezone

from research.method.options import choose_options
from research.models import CachedPage, CachedSearch, Job
from research.reports.building import build_report
from research.runs import control
from research.sources.web import gates
from research.sources.web.providers import duckduckgo
from research.sources.web.search import new_gates
from research.tools import rests, webcache
from tests.driving import begin, research, work

pytestmark = pytest.mark.usefixtures("db", "standins")


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(gates, "SHORT_RESTS", (0.01, 0.02))
    monkeypatch.setattr(duckduckgo, "INTERVAL_SECONDS", 0)


@pytest.fixture
def nowhere():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


def asked_at(standins, route):
    return [path for path in standins.web.requests if path.startswith(route)]


def test_when_every_search_is_empty_the_first_draft_is_not_the_report(standins):
    standins.web.results = []
    query = research()
    assert (query.status, query.report, query.latest.kind) == ("no_evidence", None, "draft")
    assert "No evidence was found" in query.current_pass.error


@pytest.mark.parametrize("questions", [2, 8])
@pytest.mark.parametrize(
    "cause", ["Every search came back empty", "none could be fetched. Most often: The site is out"]
)
def test_a_web_that_gives_nothing_is_named_and_the_run_resumes_once_it_is_mended(
    standins, signed_in, owner, cause, questions
):
    if "empty" in cause:
        standins.web.results = []
    else:
        standins.web.pages = {"/robots.txt": (503, "")}
    query = research(owner, questions=questions)
    assert cause in query.current_pass.error
    assert "Reword" not in query.current_pass.error
    assert 'id="resume"' in signed_in.get(query.get_absolute_url()).text
    standins.web.results, standins.web.pages = None, {}
    control.resume(query.pk)
    query = work(query)
    assert query.status == "complete"
    assert sum(bool(pair.facts) for pair in query.qa_pairs.all()) == questions


@pytest.mark.parametrize(("provider", "route", "status"), [("duckduckgo", "/html/", 202), ("searxng", "/search", 429)])
def test_a_provider_that_blocks_after_four_searches_gets_three_more_and_the_report_is_partial(
    standins, settings, provider, route, status
):
    settings.REDRAFT_SEARCH = (provider,)
    standins.web.search_statuses = [200] * 4 + [status] * 1000
    query = research(options=choose_options("standard"))
    assert len(asked_at(standins, route)) == 4 + 3
    assert query.status == "partial"
    assert "not researched" in build_report(query, query.report).partial
    assert any("limiting searches" in trouble for trouble in query.current_pass.progress.troubles)


def test_a_block_holds_for_other_processes_until_a_person_resumes(standins, monkeypatch):
    standins.web.search_statuses = [429] * 3
    assert research().status == "failed"
    monkeypatch.setattr(rests, "GATES", new_gates())
    query = research()
    assert (query.status, len(asked_at(standins, "/search"))) == ("failed", 3)
    assert "left alone" in query.current_pass.error
    control.resume(query.pk)
    assert work(query).status == "complete"


def test_a_provider_that_answers_the_doctor_is_used_again(standins):
    standins.web.search_statuses = [429] * 3
    assert research().status == "failed"
    call_command("doctor", stdout=StringIO())
    assert research(questions=1).status == "complete"


def test_a_throttled_search_is_tried_again(standins, settings):
    settings.REDRAFT_SEARCH = ("duckduckgo",)
    standins.web.search_statuses = [200, 202, 202]  # the first is for the planner, and a question makes two
    query = research(questions=1, tool_turns=0)
    assert (query.status, query.current_pass.progress.troubles) == ("complete", [])
    assert len(asked_at(standins, "/html/")) == 5


def test_a_provider_that_stays_throttled_gives_way_to_the_next(standins, settings):
    settings.REDRAFT_SEARCH = ("duckduckgo", "searxng")
    standins.web.search_statuses = [202, 200, 202]
    lookups = [{"tool": "search", "source": "", "text": "heat pumps"}]
    asked = {"question": "Who has heat pumps?", "lookups": lookups, "covered": False}
    standins.model.script = lambda request: asked if request.task == "question" else None
    assert research(questions=1, tool_turns=0).status == "complete"
    assert len(asked_at(standins, "/search")) == 2  # the planner's and the question's


def test_endless_throttling_is_never_called_no_results(standins, settings):
    settings.REDRAFT_SEARCH = ("duckduckgo",)
    standins.web.search_statuses = [202] * 1000
    query = research()
    assert query.status == "failed"
    assert "limiting searches" in query.current_pass.error


def test_a_searxng_without_json_names_the_setting(standins):
    standins.web.search_statuses = [403] * 100
    query = research()
    assert query.status == "failed"
    assert "search.formats" in query.current_pass.error


def test_the_planner_sees_a_long_brief_whole_and_each_search_fits(standins):
    brief = "Which heat pumps suit " + "old draughty schools and " * 120 + "the last library?"
    echo = {"question": brief, "lookups": [{"tool": "search", "source": "", "text": brief}], "covered": False}
    standins.model.script = lambda request: echo if request.task == "question" else None
    assert research(question=brief, questions=1).status == "complete"
    planning = standins.model.calls_for("plan")[0].request
    assert brief in planning.system + planning.user
    sent = [parse_qs(urlsplit(path).query)["q"][0] for path in asked_at(standins, "/search")]
    assert sent and all(0 < len(query) <= 400 for query in sent)


def test_with_no_network_the_run_says_so_at_once_and_suggests_documents(settings, nowhere):
    settings.SEARXNG_URL = nowhere
    query = research()
    assert query.status == "failed"
    assert all(part in query.current_pass.error for part in ("no network", "--docs"))
    assert not Job.objects.filter(faults__gt=1).exists()


def test_a_network_that_drops_in_mid_run_is_waited_for(standins, settings, nowhere):
    query = work(begin(at_once=1), until=lambda query: query.qa_pairs.exists())
    settings.SEARXNG_URL = nowhere
    query = work(query, until=lambda query: query.current_pass.notice)
    assert "Trying again" in query.current_pass.notice
    settings.SEARXNG_URL = standins.url
    query = work(query)
    assert [bool(pair.facts) for pair in query.qa_pairs.all()] == [True, True]


def test_all_workers_share_one_pace_for_each_provider(monkeypatch):
    now, waits = timezone.now(), []
    monkeypatch.setattr(timezone, "now", lambda: now)
    monkeypatch.setattr(webcache.time, "sleep", waits.append)
    for name in ("brave", "brave", "tavily", "brave"):
        webcache.wait_turn(name, 2)
    assert waits == [0, 2, 0, 4]


def test_searches_and_pages_are_reused_across_runs_while_fresh(standins):
    research(questions=1)
    first = sorted(asked_at(standins, ("/search", "/pages")))
    standins.web.requests.clear()
    assert research(questions=1).status == "complete"
    assert standins.web.requests == []
    for cache in (CachedSearch, CachedPage):
        cache.objects.update(fetched=timezone.now() - timedelta(days=2))
    research(questions=1)
    assert sorted(asked_at(standins, ("/search", "/pages"))) == first
