"""Every route and socket, as everyone. A new route fails here until RULES says who may use it."""

import re
from dataclasses import dataclass
from hashlib import sha256
from io import BytesIO
from uuid import uuid4

import pytest
from django.db import connection, transaction
from django.http import HttpResponse
from django.urls import URLResolver, get_resolver
from django.utils import timezone

from research.api.mcp.tools import TOOLS
from research.automation.watches import set_watch
from research.documents.originals import keep_bytes
from research.engine.health import Health
from research.models import Collection, Invitation, Pass, Query, Source, User, WordTemplate
from research.runs.steering import conversation
from research.teams.invitations import invite
from research.teams.links import create_link
from research.teams.sharing import share_with_team
from research.teams.tokens import issue_token
from research.web.urls import socket_patterns
from tests.driving import research, work
from tests.mcp_server.assistant import Assistant
from tests.teams.cast import client_of, new_team, new_user, socket_of

OWNER = frozenset({"owner"})
EDITOR = OWNER | {"editor"}
VIEWER = EDITOR | {"viewer"}
ADMIN = frozenset({"admin"})
ACCOUNT = VIEWER | ADMIN | {"outsider"}
HOLDER = frozenset({"link holder"})
ANYONE = ACCOUNT | HOLDER | {"anonymous"}
ONLY_OWN = frozenset({"owner", "nobody else knows of it"})

REPORT, API = "reports/<query_id>/", "api/v1/queries/<query_id>"
REVISION = f"{REPORT}revisions/<number>/"
TEAM, COLLECTION = "teams/<team_id>/", "documents/<collection_id>/"
RULES = {
    "accounts/login/": {"GET": ANYONE, "POST": ANYONE},
    "accounts/logout/": {"GET": ANYONE, "POST": ANYONE},
    "accounts/sso/": {"GET": ANYONE},
    "accounts/sso/callback/": {"GET": ANYONE},
    "accounts/inactive/": {"GET": ANYONE},
    "accounts/signup/": {"GET": ANYONE, "POST": ANYONE},
    "accounts/password/change/": {"GET": ACCOUNT, "POST": ACCOUNT},
    "accounts/password/set/": {"GET": ACCOUNT, "POST": ACCOUNT},
    "accounts/password/reset/": {"GET": ANYONE, "POST": ANYONE},
    "accounts/password/reset/done/": {"GET": ANYONE},
    "accounts/password/reset/key/<uidb36>-<key>/": {"GET": ANYONE, "POST": ANYONE},
    "accounts/password/reset/key/done/": {"GET": ANYONE},
    "accounts/tokens/": {"GET": ACCOUNT, "POST": ACCOUNT},
    "accounts/tokens/<token_id>/revoke/": {"POST": ONLY_OWN},
    "notifications/": {"GET": ACCOUNT},
    "notifications/unread/": {"GET": ACCOUNT},
    "notifications/read/": {"POST": ACCOUNT},
    "notifications/settings/": {"GET": ACCOUNT, "POST": ACCOUNT},
    "notifications/mail/": {"POST": ACCOUNT},
    "notifications/webhooks/<webhook_id>/deliveries/": {"GET": ONLY_OWN},
    "notifications/webhooks/<webhook_id>/ping/": {"POST": ONLY_OWN},
    "notifications/webhooks/<webhook_id>/delete/": {"POST": ONLY_OWN},
    "language/": {"POST": ANYONE},
    "join/<secret>/": {"GET": HOLDER, "POST": HOLDER},
    "invitations/": {"POST": ADMIN},
    "invitations/policy/": {"POST": ADMIN},
    "invitations/<invitation_id>/withdraw/": {"POST": ADMIN},
    "teams/": {"GET": ACCOUNT, "POST": ACCOUNT},
    TEAM: {"GET": VIEWER},
    f"{TEAM}outlines/": {"GET": EDITOR, "POST": EDITOR},
    f"{TEAM}outlines/<outline_id>/": {"GET": EDITOR, "POST": EDITOR},
    f"{TEAM}outlines/<outline_id>/delete/": {"POST": EDITOR},
    f"{TEAM}template/": {"GET": VIEWER},
    f"{TEAM}template/upload/": {"POST": EDITOR},
    f"{TEAM}template/delete/": {"POST": EDITOR},
    f"{TEAM}leave/": {"POST": VIEWER},
    f"{TEAM}rename/": {"POST": OWNER},
    f"{TEAM}delete/": {"POST": OWNER},
    f"{TEAM}invitations/": {"POST": OWNER},
    f"{TEAM}invitations/<invitation_id>/withdraw/": {"POST": OWNER},
    f"{TEAM}members/<member_id>/role/": {"POST": OWNER},
    f"{TEAM}members/<member_id>/remove/": {"POST": OWNER},
    "": {"GET": ACCOUNT, "POST": ACCOUNT},
    "estimates/": {"GET": ACCOUNT},
    "earlier/": {"GET": ACCOUNT},
    "library/": {"GET": ACCOUNT},
    "library/deleted/": {"GET": ACCOUNT},
    "healthz": {"GET": ANYONE},
    "settings/": {"GET": ADMIN, "POST": ADMIN},
    "settings/models/": {"POST": ADMIN},
    "settings/try/": {"POST": ADMIN},
    "accounts/limits/": {"GET": ACCOUNT},
    "admin/": {"GET": ADMIN},
    "admin/accounts/<account_id>/": {"GET": ADMIN, "POST": ADMIN},
    "admin/accounts/<account_id>/delete/": {"POST": ADMIN},
    "admin/accounts/<account_id>/limits/": {"GET": ADMIN, "POST": ADMIN},
    "admin/limits/": {"GET": ADMIN, "POST": ADMIN},
    "admin/limits/teams/<limited_id>/": {"GET": ADMIN, "POST": ADMIN},
    "admin/log/": {"GET": ADMIN},
    "admin/runs/": {"GET": ADMIN},
    "admin/runs/<run_id>/stop/": {"POST": ADMIN},
    "usage/": {"GET": ADMIN},
    "usage/queue/": {"GET": ADMIN},
    "documents/": {"GET": ACCOUNT, "POST": ACCOUNT},
    COLLECTION: {"GET": VIEWER},
    f"{COLLECTION}settings/": {"POST": OWNER},
    f"{COLLECTION}delete/": {"GET": OWNER, "POST": OWNER},
    f"{COLLECTION}files/": {"GET": VIEWER, "POST": EDITOR},
    f"{COLLECTION}files/<upload_id>/": {"GET": VIEWER},
    f"{COLLECTION}files/<upload_id>/details/": {"GET": VIEWER, "POST": EDITOR},
    f"{COLLECTION}files/<upload_id>/original/": {"GET": VIEWER},
    f"{COLLECTION}files/<upload_id>/delete/": {"POST": EDITOR},
    REPORT: {"GET": VIEWER},
    f"{REPORT}live/": {"GET": VIEWER},
    f"{REPORT}activity/": {"GET": VIEWER},
    f"{REPORT}review/": {"GET": VIEWER},
    f"{REPORT}refreshed/": {"GET": VIEWER},
    f"{REPORT}compare/": {"GET": VIEWER},
    f"{REPORT}compare/<old>/<new>/": {"GET": VIEWER},
    f"{REPORT}export/": {"GET": VIEWER},
    f"{REPORT}download/": {"GET": VIEWER},
    f"{REPORT}sources/": {"GET": VIEWER},
    f"{REPORT}sources/<source_id>/": {"GET": VIEWER},
    f"{REPORT}sources/<source_id>/original/": {"GET": VIEWER},
    f"{REPORT}sources/<source_id>/pages/<page>/": {"GET": VIEWER},
    f"{REPORT}sources/<source_id>/exclude/": {"POST": EDITOR},
    f"{REPORT}sources/<source_id>/include/": {"POST": EDITOR},
    f"{REPORT}control/<action>/": {"POST": EDITOR},
    f"{REPORT}plan/": {"POST": EDITOR},
    f"{REPORT}steer/": {"POST": EDITOR},
    f"{REPORT}ask/": {"POST": EDITOR},
    f"{REPORT}revise/": {"POST": EDITOR},
    f"{REPORT}conversation/<entry>/work-in/": {"POST": EDITOR},
    f"{REPORT}conversation/<entry>/keep/": {"POST": EDITOR},
    f"{REPORT}conversation/<entry>/undo/": {"POST": EDITOR},
    f"{REPORT}conversation/<entry>/sentences/<said_id>/": {"GET": VIEWER},
    f"{REPORT}refresh/": {"POST": EDITOR},
    f"{REPORT}undo/": {"POST": EDITOR},
    f"{REPORT}sections/<section_id>/deeper/": {"POST": EDITOR},
    f"{REPORT}blocks/<block_id>/edit/": {"GET": EDITOR, "POST": EDITOR},
    f"{REPORT}blocks/<block_id>/lock/": {"POST": EDITOR},
    f"{REPORT}sentences/<sentence_id>/check/": {"GET": EDITOR, "POST": EDITOR},
    f"{REPORT}comments/<comment_id>/reply/": {"POST": VIEWER},
    f"{REPORT}comments/<comment_id>/resolve/": {"POST": EDITOR},
    f"{REPORT}comments/<comment_id>/reopen/": {"POST": EDITOR},
    f"{REPORT}comments/<comment_id>/send/": {"POST": EDITOR},
    f"{REPORT}watch/": {"GET": VIEWER},
    f"{REPORT}watch/set/": {"POST": OWNER},
    f"{REPORT}watch/end/": {"POST": OWNER},
    f"{REPORT}watch/mute/": {"POST": VIEWER},
    f"{REPORT}star/": {"POST": VIEWER},
    f"{REPORT}rename/": {"GET": EDITOR, "POST": EDITOR},
    f"{REPORT}delete/": {"POST": OWNER},
    f"{REPORT}undelete/": {"POST": ONLY_OWN},
    f"{REPORT}erase/": {"POST": ONLY_OWN},
    f"{REPORT}sharing/": {"GET": OWNER},
    f"{REPORT}sharing/people/": {"POST": OWNER},
    f"{REPORT}sharing/links/": {"POST": OWNER},
    f"{REPORT}sharing/<share_id>/revoke/": {"POST": OWNER},
    REVISION: {"GET": VIEWER},
    f"{REVISION}comments/": {"GET": VIEWER},
    f"{REVISION}sentences/<sentence_id>/": {"GET": VIEWER},
    f"{REVISION}sentences/<sentence_id>/comments/": {"POST": VIEWER},
    f"{REVISION}approve/": {"POST": EDITOR},
    f"{REVISION}unapprove/": {"POST": EDITOR},
    f"{REVISION}restore/": {"POST": EDITOR},
    "s/<token>/": {"GET": HOLDER},
    "s/<token>/open/": {"GET": HOLDER},
    f"{REPORT}open/": {"GET": VIEWER},
    f"{COLLECTION}open/": {"GET": VIEWER},
    f"{TEAM}open/": {"GET": VIEWER},
    "s/<token>/live/": {"GET": HOLDER},
    "s/<token>/revisions/<number>/": {"GET": HOLDER},
    "s/<token>/revisions/<number>/sentences/<sentence_id>/": {"GET": HOLDER},
    "s/<token>/revisions/<number>/files/<source_id>/": {"GET": HOLDER},
    "api/v1/": {},
    "api/v1/docs": {"GET": ANYONE},
    "api/v1/openapi.json": {"GET": ANYONE},
    "api/v1/teams": {"GET": ACCOUNT},
    "api/v1/teams/<team_id>/outlines": {"GET": VIEWER, "POST": EDITOR},
    "api/v1/teams/<team_id>/outlines/<outline_id>": {"PUT": EDITOR, "DELETE": EDITOR},
    "api/v1/teams/<team_id>/template": {"GET": VIEWER, "POST": EDITOR, "DELETE": EDITOR},
    "api/v1/collections": {"GET": ACCOUNT, "POST": ACCOUNT},
    "api/v1/collections/<collection_id>": {"DELETE": OWNER},
    "api/v1/collections/<collection_id>/files": {"GET": VIEWER, "POST": EDITOR},
    "api/v1/collections/<collection_id>/files/<upload_id>": {"DELETE": EDITOR},
    "api/v1/collections/<collection_id>/files/<upload_id>/original": {"GET": VIEWER},
    "api/v1/collections/<collection_id>/files/<upload_id>/documents": {"GET": VIEWER, "PATCH": EDITOR},
    "api/v1/notifications": {"GET": ACCOUNT},
    "api/v1/notifications/read": {"POST": ACCOUNT},
    "api/v1/webhooks": {"GET": ACCOUNT, "POST": ACCOUNT},
    "api/v1/webhooks/<webhook_id>": {"DELETE": ONLY_OWN},
    "api/v1/webhooks/<webhook_id>/ping": {"POST": ONLY_OWN},
    "api/v1/webhooks/<webhook_id>/deliveries": {"GET": ONLY_OWN},
    f"{API}/watch": {"GET": VIEWER, "PUT": OWNER, "DELETE": OWNER},
    "api/v1/queries": {"GET": ACCOUNT, "POST": ACCOUNT},
    API: {"GET": VIEWER, "PATCH": EDITOR, "DELETE": OWNER},
    f"{API}/status": {"GET": VIEWER},
    f"{API}/diff": {"GET": VIEWER},
    f"{API}/export": {"GET": VIEWER},
    f"{API}/star": {"PUT": VIEWER, "DELETE": VIEWER},
    f"{API}/undelete": {"POST": ONLY_OWN},
    f"{API}/erase": {"POST": ONLY_OWN},
    f"{API}/pause": {"POST": EDITOR},
    f"{API}/resume": {"POST": EDITOR},
    f"{API}/finish": {"POST": EDITOR},
    f"{API}/cancel": {"POST": EDITOR},
    f"{API}/steer": {"POST": EDITOR},
    f"{API}/ask": {"POST": EDITOR},
    f"{API}/revise": {"POST": EDITOR},
    f"{API}/conversation": {"GET": VIEWER},
    f"{API}/conversation/<entry>": {"GET": VIEWER},
    f"{API}/conversation/<entry>/work-in": {"POST": EDITOR},
    f"{API}/conversation/<entry>/keep": {"POST": EDITOR},
    f"{API}/conversation/<entry>/undo": {"POST": EDITOR},
    f"{API}/refresh": {"POST": EDITOR},
    f"{API}/undo": {"POST": EDITOR},
    f"{API}/plan": {"GET": VIEWER, "POST": EDITOR},
    f"{API}/sections/<section_id>/deepen": {"POST": EDITOR},
    f"{API}/blocks/<block_id>": {"PUT": EDITOR},
    f"{API}/blocks/<block_id>/lock": {"PUT": EDITOR, "DELETE": EDITOR},
    f"{API}/sentences/<sentence_id>/check": {"POST": EDITOR},
    f"{API}/sources/<source_id>/exclude": {"POST": EDITOR},
    f"{API}/sources/<source_id>/include": {"POST": EDITOR},
    f"{API}/revisions/<number>": {"GET": VIEWER},
    f"{API}/revisions/<number>/restore": {"POST": EDITOR},
    f"{API}/revisions/<number>/approval": {"PUT": EDITOR, "DELETE": EDITOR},
    f"{API}/comments": {"GET": VIEWER, "POST": VIEWER},
    f"{API}/comments/<comment_id>/replies": {"POST": VIEWER},
    f"{API}/comments/<comment_id>/resolve": {"POST": EDITOR},
    f"{API}/comments/<comment_id>/reopen": {"POST": EDITOR},
    f"{API}/comments/<comment_id>/send": {"POST": EDITOR},
    f"{API}/shares": {"GET": OWNER, "POST": OWNER},
    f"{API}/shares/<share_id>": {"DELETE": OWNER},
}
SOCKETS = {f"ws/{REPORT}": VIEWER, "ws/s/<token>/": HOLDER}
MCP_TOOLS = {
    "search_library": (ACCOUNT, {}),
    "list_collections": (ACCOUNT, {}),
    "start_research": (ACCOUNT, {"question": "Should we plant trees?"}),
    "follow_research": (VIEWER, {"id": None}),
    "cancel_research": (EDITOR, {"id": None}),
    "read_report": (VIEWER, {"id": None}),
    "ask_report": (EDITOR, {"id": None, "question": "Why?"}),
    "read_answer": (VIEWER, {"id": None, "number": 1}),
}

CASES = [(route, method, allowed) for route, rule in RULES.items() for method, allowed in rule.items()]
QUERY_STRINGS = {f"{API}/diff": "?old=1&new=2", f"{API}/export": "?format=md"}
QUESTION = "Should we close the northern depot?"
PRIVATE_WORDS = (QUESTION, "Energy", "Board papers", "Ask legal")
DIGEST = sha256().hexdigest()
MISSING = {"query_id": uuid4(), "collection_id": uuid4(), "team_id": 0, "token_id": 0, "webhook_id": uuid4()}


class Writes(list):
    """The statements that changed a row, apart from noting that a token was used."""

    def __call__(self, execute, sql, params, many, context):
        result = execute(sql, params, many, context)
        is_write = sql.startswith("INSERT") or (sql.startswith(("UPDATE", "DELETE")) and context["cursor"].rowcount)
        if is_write and 'SET "last_used"' not in sql:
            self.append(sql)
        return result


@dataclass
class World:
    """A team, with a finished report and a collection shared with it."""

    people: dict
    values: dict

    def __post_init__(self):
        self.tokens = {name: issue_token(user, "test") for name, user in self.people.items()}
        self.cookies = {name: client_of(user).cookies.output(header="") for name, user in self.people.items()}
        self.values["token_id"] = self.people["owner"].api_tokens.get().pk
        self.client = client_of(None)

    def path(self, route, who, **values):
        values = self.values | ({} if who in HOLDER else {"token": "guess", "secret": "guess"}) | values
        return "/" + re.sub(r"<(\w+)>", lambda name: str(values[name[1]]), route)

    def ask(self, who, method, route, query_string="", **values):
        """Every request finds the world as it was made."""
        self.client.cookies.clear()
        is_api, headers = route.startswith("api/"), {}
        if who in self.people and is_api:
            headers = {"Authorization": f"Bearer {self.tokens[who]}"}
        elif who in self.people:
            self.client.cookies.load(self.cookies[who])
        path = self.path(route, who, **values) + (query_string or QUERY_STRINGS.get(route, ""))
        with transaction.atomic():
            if route.rstrip("/").endswith(("/undelete", "/erase")):
                Query.objects.update(deleted=timezone.now())
            with connection.execute_wrapper(writes := Writes()):
                response = self.client.generic(method, path, headers=headers)
            if response.streaming:
                response = HttpResponse(status=response.status_code)
            response.wrote = bool(writes)
            transaction.set_rollback(True)
        return response


@pytest.fixture
def world(owner, outsider, standins, monkeypatch):
    monkeypatch.setattr("research.web.viewer.views.draw_page", lambda original, page: b"")
    keep_bytes(DIGEST, BytesIO(b""))
    people = {"owner": owner, "outsider": outsider, "admin": new_user("admin", is_admin=True)}
    people |= {role: new_user(role) for role in ("editor", "viewer")}
    team, query = (
        new_team(owner, editor=people["editor"], viewer=people["viewer"]),
        research(owner, QUESTION, questions=1, words=300),
    )
    return World(people, team_values(owner, team) | report_values(owner, team, query))


def team_values(owner, team):
    collection = Collection.objects.create(name="Board papers", owner=owner, team=team)
    WordTemplate.objects.create(team=team, name="Board papers.docx")
    return {
        "outline_id": team.outlines.create(name="Board papers").pk,
        "team_id": team.pk,
        "limited_id": team.pk,
        "account_id": owner.pk,
        "member_id": team.memberships.get(role="viewer").pk,
        "secret": invite(User.objects.get(is_admin=True), "new@example.com", team).split("/")[2],
        "invitation_id": Invitation.objects.get().pk,
        "collection_id": collection.pk,
        "upload_id": collection.uploads.create(name="Board papers.md", size=1, state="ready", digest=DIGEST).pk,
        "webhook_id": owner.webhooks.create(url="https://hooks.example/Energy", events=[]).pk,
        "uidb36": "1",
        "key": "guess",
    }


def report_values(owner, team, query):
    entry = conversation.ask(query.pk, "Ask legal?", owner).number
    query = work(query)
    section = query.report.draft.sections[1]
    claim = next(claim for claim in section.claims if claim.cites)
    source_id = int(claim.cites[0].partition("-")[0])
    query.sources.filter(pk=source_id).update(kind=Source.Kind.FILE, collection=team.collections.get(), original=DIGEST)
    number = query.report.number
    set_watch(query.pk, owner, "week")
    return {
        "query_id": query.pk,
        "run_id": query.pk,
        "number": number,
        "entry": entry,
        "said_id": query.exchanges.get().answer.claims[0].id,
        "page": 1,
        "old": 1,
        "new": number,
        "action": "pause",
        "section_id": section.id,
        "block_id": section.blocks[0].id,
        "sentence_id": claim.id,
        "source_id": source_id,
        "comment_id": query.comments.create(sentence_id=claim.id, revision_number=number, text="Ask legal").pk,
        "share_id": share_with_team(query, owner, team.pk).pk,
        "token": create_link(query, files=True).token,
    }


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
