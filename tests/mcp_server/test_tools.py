import json
import re

import pytest

from research.administration.limiting import set_limits
from research.api import conversation
from research.api.mcp.tools import TOOLS
from research.audit import Via, _origin
from research.models import Collection, Query
from research.teams.sharing import share_with_team
from tests.api.conftest import Caller
from tests.driving import begin, work
from tests.mcp_server.assistant import Assistant
from tests.processes import ROOT
from tests.teams.cast import new_team, new_user


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_research_is_started_followed_read_and_asked_about(standins, owner, mode):
    assistant = Assistant(owner, mode)
    run = assistant("start_research", question="Are heat pumps worth it?", depth="quick", questions=1, words=300)
    query = Query.objects.get(owner=owner)
    assert (run["id"], run["has_report"]) == (str(query.pk), False)
    assert run["url"] == f"http://testserver{query.get_absolute_url()}"
    assert "Nothing has been written" in assistant.refusal("read_report", id=run["id"])
    work(query)
    run = assistant("follow_research", id=run["id"])
    assert (run["status"], run["questions_answered"], run["next"]) == ("complete", 1, "Call read_report.")
    assert "[1]" in assistant("read_report", id=run["id"])["report"]

    asked = assistant("ask_report", id=run["id"], question="What do they cost?")
    work(query)
    answer = assistant("read_answer", id=run["id"], number=asked["number"])
    assert answer["status"] == "complete"
    assert any(citation["quote"] for sentence in answer["sentences"] for citation in sentence["citations"])
    assert "no question 2" in assistant.refusal("read_answer", id=run["id"], number=2)


def test_the_pages_of_a_report_add_up_to_what_the_api_gives(assistant, finished, owner):
    whole, pages, offset = Caller(owner)("get", f"/queries/{finished.pk}"), [], 0
    while offset is not None:
        pages.append(assistant("read_report", id=str(finished.pk), offset=offset, limit=7))
        offset = pages[-1]["next_offset"]
    assert len(pages) > 1
    assert [page["report"] for page in pages] == [whole["report"]] + [None] * (len(pages) - 1)
    assert [sentence for page in pages for sentence in page["sentences"]] == whole["sentences"]
    for page in pages:
        cited = {citation["source_id"] for sentence in page["sentences"] for citation in sentence["citations"]}
        assert {reference["source_id"] for reference in page["references"]} == cited
    assert assistant("read_report", id=str(finished.pk), limit=0)["next_offset"] is None


def test_a_draft_is_called_a_draft(assistant, owner):
    query = work(begin(owner, questions=1, words=300), until=lambda query: query.latest_id)
    assert assistant("read_report", id=str(query.pk))["is_draft"]
    assert assistant("follow_research", id=str(query.pk))["next"] == "Call follow_research."
    cancelled = assistant("cancel_research", id=str(query.pk))
    assert (cancelled["status"], cancelled["has_report"]) == ("cancelled", False)


def test_the_library_has_only_what_the_token_may_see(assistant, finished, owner, outsider):
    Collection.objects.create(name="Board papers", owner=owner)
    [hit] = assistant("search_library", search="heat pumps")["items"]
    assert hit["id"] == str(finished.pk)
    assert assistant("search_library", search="zeppelins") == {"count": 0, "items": []}
    assert [each["name"] for each in assistant("list_collections")["items"]] == ["Board papers"]
    stranger = Assistant(outsider)
    assert stranger("search_library")["items"] == stranger("list_collections")["items"] == []


def test_research_cannot_begin_on_what_the_token_may_not_see(finished, owner, outsider):
    stranger, collection = Assistant(outsider), Collection.objects.create(name="Board papers", owner=owner)
    assert "no collection" in stranger.refusal("start_research", question="Why?", collections=[str(collection.pk)])
    assert "no report" in stranger.refusal("start_research", question="Why?", reports=[str(finished.pk)])
    assert not Query.objects.filter(owner=outsider).exists()


def test_research_in_documents_stays_off_the_web_unless_it_is_asked_for(assistant, owner):
    collection = Collection.objects.create(name="Board papers", owner=owner)
    collection.uploads.create(name="Minutes.md", size=1, state="ready")
    for chosen in ({}, {"web": True}):
        run = assistant("start_research", question="Why?", collections=[str(collection.pk)], **chosen)
        assert Query.objects.get(pk=run["id"]).use_web == bool(chosen)


def test_a_share_that_ends_during_the_wait_gives_nothing(finished, owner, outsider, monkeypatch):
    share = share_with_team(finished, owner, new_team(owner, viewer=outsider).pk)
    monkeypatch.setattr(conversation, "wait_while_busy", lambda **which: share.delete())
    assert "no report" in Assistant(outsider).refusal("follow_research", id=str(finished.pk))


@pytest.mark.parametrize(
    ("tool", "arguments", "named"),
    [
        ("start_research", {}, "question: Field required"),
        ("start_research", {"question": " \0"}, "It is empty"),
        ("start_research", {"question": "Why?", "max_costs": 1}, "max_costs: Extra"),
        ("start_research", {"question": "Why?", "depth": "bottomless"}, "'quick'"),
        ("read_report", {"id": "7"}, "UUID"),
        ("search_library", {"offset": 10**30}, "offset"),
    ],
)
def test_a_wrong_argument_is_named_and_starts_nothing(assistant, tool, arguments, named):
    assert named in assistant.refusal(tool, **arguments)
    assert not Query.objects.exists()


def test_a_spending_limit_refuses_a_run_and_says_who_can_raise_it(assistant, owner):
    admin = new_user("admin", is_admin=True)
    set_limits(owner, {"tokens": "0"})
    assert admin.email in assistant.refusal("start_research", question="Why?")
    assert not Query.objects.exists()


def test_a_crash_keeps_its_text_in_the_log(assistant, monkeypatch, caplog):
    monkeypatch.setattr("research.library.shelves.matching", lambda *arguments: {}["Board papers"])
    assert "Board papers" not in assistant.refusal("search_library")
    assert "Board papers" in caplog.text


def test_the_log_is_told_who_acts_and_how(assistant, owner, monkeypatch):
    origins = []
    monkeypatch.setattr("research.api.documents.list_collections", lambda request: origins.append(_origin()) or [])
    assistant("list_collections")
    assert [(origin.user, origin.via, origin.address) for origin in origins] == [(owner, Via.MCP, "127.0.0.1")]


def test_tools_are_listed_with_flat_schemas_and_documented(assistant):
    tools = assistant.connected(lambda client: client.list_tools()).tools
    documented = re.findall(r"^\| `(\w+)` \|", (ROOT / "docs/mcp.md").read_text(), re.M)
    assert [tool.name for tool in tools] == documented == list(TOOLS)
    assert all(tool.description and "$ref" not in json.dumps(tool.input_schema) for tool in tools)
    acting = {tool.name for tool in tools if not tool.annotations.read_only_hint}
    assert acting == {"start_research", "cancel_research", "ask_report"}
