"""Every route and socket, as everyone. A new route fails here until access_rules.py says who may use it."""

import re
from uuid import uuid4

import pytest
from django.db import connection, transaction
from django.urls import URLResolver, get_resolver

from research.api.mcp.tools import TOOLS
from research.engine.health import Health
from research.models import Collection, Pass, Query
from research.teams.links import create_link
from research.web.urls import socket_patterns
from tests.driving import research
from tests.mcp_server.assistant import Assistant
from tests.teams.cast import client_of, new_team, socket_of
from tests.web.access_rules import (
    ACCOUNT,
    ADMIN,
    ANYONE,
    API,
    CASES,
    HOLDER,
    MCP_TOOLS,
    ONLY_OWN,
    REPORT,
    RULES,
    SOCKETS,
    VIEWER,
)
from tests.web.access_world import PRIVATE_WORDS, QUESTION, Writes, make_world

MISSING = {"query_id": uuid4(), "collection_id": uuid4(), "team_id": 0, "token_id": 0, "webhook_id": uuid4()}


@pytest.fixture
def world(owner, outsider, researched, monkeypatch):
    monkeypatch.setattr("research.web.viewer.views.draw_page", lambda original, page: b"")
    return make_world(owner, outsider, researched)


def routes_in(patterns, prefix=""):
    for entry in patterns:
        route = prefix + re.sub(r"\(\?P(<\w+>)[^)]*\)|(?<=<)\w+:|[$^]", r"\1", str(entry.pattern))
        yield from routes_in(entry.url_patterns, route) if isinstance(entry, URLResolver) else [route]


def outcome(response, method):
    if response.status_code == 401 or response.get("Location", "").startswith("/accounts/login/?next="):
        return "sign in"
    # The requests carry no body, so a write that is let in may well be refused for that.
    if response.status_code in (200, 201, 204, 302) or (method != "GET" and response.status_code in (400, 409, 422)):
        return "let in"
    return {403: "forbidden", 404: "missing"}.get(response.status_code, response.status_code)


def expected_outcome(who, allowed):
    if who in allowed:
        return "let in"
    if allowed == HOLDER:
        return "missing"
    if who not in ACCOUNT:
        return "sign in"
    return "forbidden" if allowed == ADMIN or (who in VIEWER and allowed != ONLY_OWN) else "missing"


def as_seen(response):
    """Without the CSRF token, which is masked anew for each response."""
    return response.status_code, sorted(response.headers.items()), re.sub(r"\b\w{64}\b", "", response.text)


def test_every_route_and_socket_has_its_rule():
    assert set(routes_in(get_resolver().url_patterns)) == {*RULES, "mcp"}
    assert set(TOOLS) == set(MCP_TOOLS)
    assert set(routes_in(socket_patterns)) == set(SOCKETS)


def test_every_route_lets_in_only_those_whom_its_rule_names(world, monkeypatch):
    monkeypatch.setattr("research.web.operations.health.check_health", lambda: Health(True, True, True, 1))
    faults = []
    for route, method, allowed in CASES:
        for who in sorted(ANYONE):
            response = world.ask(who, method, route)
            if (got := outcome(response, method)) != expected_outcome(who, allowed):
                faults.append(f"{method} /{route} as {who}: {got}")
            if who not in allowed and response.wrote:
                faults.append(f"{method} /{route} as {who} changed something")
            is_stranger = who not in VIEWER and not (who in allowed and allowed == HOLDER)
            knows_teams = who in ADMIN and route.startswith("admin/")  # by name, so as to limit them
            text = response.text.replace("Energy", "") if knows_teams else response.text
            if is_stranger and any(word in text for word in PRIVATE_WORDS):
                faults.append(f"{method} /{route} as {who} shows something private")
    assert not faults, "\n".join(faults)


def test_no_route_takes_a_method_that_its_rule_leaves_out(world):
    taken = [
        (method, route)
        for route, rule in RULES.items()
        for method in ("GET", "POST", *(("PUT", "PATCH", "DELETE") if route.startswith("api/") else ()))
        if method not in rule and ANYONE not in rule.values()
        if world.ask("admin" if ADMIN in rule.values() else "owner", method, route).status_code
        != (405 if rule else 404)
    ]
    assert not taken


def test_an_outsider_cannot_tell_what_is_forbidden_from_what_is_missing(world):
    for route, method, _ in CASES:
        if any(f"<{name}>" in route for name in MISSING):
            real, missing = world.ask("outsider", method, route), world.ask("outsider", method, route, **MISSING)
            assert as_seen(real) == as_seen(missing), (method, route)


def test_nobody_reaches_anothers_rows_through_an_address_of_their_own(world, outsider):
    own = {
        "query_id": research(outsider, "Should we plant trees?", questions=1, words=300).pk,
        "team_id": new_team(outsider, "Parks").pk,
        "collection_id": Collection.objects.create(name="Trees", owner=outsider).pk,
    }
    own["token"] = create_link(Query.objects.get(owner=outsider), files=True, revisions=True).token
    for route, method, _ in CASES:
        if re.search(r"<.*<(comment|source|share|member|invitation|upload)_id>", route):
            response = world.ask("outsider", method, route, **own)
            assert not any(word in response.text for word in PRIVATE_WORDS), (method, route)
            assert outcome(response, method) == "missing" or not response.wrote, (method, route)
            assert method != "GET" or response.status_code == 404, (method, route)


@pytest.mark.parametrize("route", [f"{REPORT}download/", f"{API}/export"])
def test_every_export_is_for_the_reports_readers_alone(world, route):
    for extension in ("md", "html", "pdf", "docx", "json"):
        for who in ("viewer", "outsider", "link holder", "anonymous"):
            response = world.ask(who, "GET", route, f"?format={extension}")
            assert outcome(response, "GET") == expected_outcome(who, VIEWER), (extension, who)


def test_forms_need_their_csrf_token_and_the_api_takes_no_cookie(world, owner):
    browser = client_of(owner, enforce_csrf_checks=True)
    for route, method, allowed in CASES:
        path = world.path(route, "link holder")
        if route.startswith("api/") and allowed != ANYONE:
            assert browser.generic(method, path).status_code == 401, (method, route)
        elif method != "GET":
            assert "403_csrf.html" in [template.name for template in browser.generic(method, path).templates], route


def test_every_mcp_tool_lets_in_only_those_whom_its_rule_names(world):
    def call(assistant, tool, arguments, query_id):
        with transaction.atomic():
            if tool == "cancel_research":
                Pass.objects.filter(kind=Pass.Kind.ASK).update(status="running")
            with connection.execute_wrapper(writes := Writes()):
                result = assistant.result(tool, **arguments | ({"id": str(query_id)} if "id" in arguments else {}))
            transaction.set_rollback(True)
        return result, writes

    for who, user in world.people.items():
        assistant = Assistant(user)
        for tool, (allowed, arguments) in MCP_TOOLS.items():
            result, writes = call(assistant, tool, arguments, world.values["query_id"])
            assert result.is_error == (who not in allowed), (tool, who, result)
            assert not writes or (who in allowed and TOOLS[tool].effect != "reads"), (tool, who)
            assert who in VIEWER or not any(word in str(result) for word in PRIVATE_WORDS), (tool, who)
            if who not in VIEWER | allowed:
                assert result == call(assistant, tool, arguments, uuid4())[0], (tool, who)
    for who in ANYONE:  # a cookie or a link is no token
        assert outcome(world.ask(who, "POST", "mcp"), "POST") == "sign in"


@pytest.mark.django_db(transaction=True)
async def test_every_socket_lets_in_only_those_whom_its_rule_names_and_only_from_its_own_pages(world):
    for route, allowed in SOCKETS.items():
        for who in sorted(ANYONE):
            user, path = world.people.get(who), world.path(route, who)
            for foreign in ("http://other.example", "http://testserver.other.example", "null", ""):
                assert await socket_of(user, path, foreign) is None, (route, who, foreign)
            socket = await socket_of(user, path)
            assert bool(socket) == (who in allowed), (route, who)
            if socket:
                assert QUESTION in await socket.receive_from(10)
                await socket.disconnect()
