"""One of everything that a route can name, and a person in each role to ask for it."""

import re
from dataclasses import dataclass
from hashlib import sha256
from io import BytesIO

from django.db import connection, transaction
from django.http import HttpResponse
from django.utils import timezone

from research.automation.watches import set_watch
from research.documents.originals import keep_bytes
from research.models import Collection, Invitation, Query, Source, User, WordTemplate
from research.runs.steering import conversation
from research.teams.invitations import invite
from research.teams.links import create_link
from research.teams.sharing import share_with_team
from research.teams.tokens import issue_token
from tests.driving import work
from tests.teams.cast import client_of, new_team, new_user
from tests.web.access_rules import HOLDER, QUERY_STRINGS

QUESTION = "Should we close the northern depot?"
PRIVATE_WORDS = (QUESTION, "Energy", "Board papers", "Ask legal")
DIGEST = sha256().hexdigest()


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


def make_world(owner, outsider, researched):
    keep_bytes(DIGEST, BytesIO(b""))
    people = {"owner": owner, "outsider": outsider, "admin": new_user("admin", is_admin=True)}
    people |= {role: new_user(role) for role in ("editor", "viewer")}
    team, query = (
        new_team(owner, editor=people["editor"], viewer=people["viewer"]),
        researched(owner, question=QUESTION, questions=1, words=300),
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
