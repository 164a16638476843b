"""A word in private files reaches nobody else, and no search, whatever a team does with the report on them."""

import random
import re
from contextlib import suppress
from itertools import product

import pytest

from research.api.mcp.tools import TOOLS
from research.models import Collection, Query, SentSearch
from research.refusal import Refused
from research.reports.exporting import export
from research.runs.starting import Sourcing
from research.runs.steering import conversation, doubts, follow_ups
from research.runs.steering.instructions import instruct
from research.teams import links, membership, sharing
from research.teams.tokens import issue_token
from tests.documents.conftest import file, fill
from tests.driving import QUESTION, research, work
from tests.mcp_server.assistant import Assistant
from tests.standins.replies import reply_to
from tests.teams.cast import client_of, new_team, new_user
from tests.web.access_rules import QUERY_STRINGS, RULES

WORD = "quokka"
NOTES = f"""# Heat pumps

## Project {WORD}

The {WORD} consortium made the lowest heat pump bid. Heat pumps cut the city's heating bills by 34% in the pilot.
Our city should adopt heat pumps in schools. The city pays {WORD} 41 million for heat pumps.
"""
BIDS = f"Bidder,Amount\nAcme heat pumps,100\n{WORD} heat pumps,41\nBolt heat pumps,120\n"
SQL = "-- All bids\nSELECT * FROM bids"
STEPS, SAMPLED = 8, 4


def indiscreet(request):
    """Puts the word into every note, look-up and answer, once it has seen it. Only the report's text leaves it out."""
    aside = f" {WORD}" * (WORD in request.user)
    lookups = [{"tool": "search", "text": f"heat pumps{aside}"}, {"tool": "query", "text": SQL}]
    if request.task == "question":
        return {"question": f"What of heat pump bids{aside}, and {request.pick('things')}?", "lookups": lookups}
    if request.task == "answer":
        return reply_to(request) | {"leads": [f"Other bids{aside}"], "lookups": []}
    if request.task == "reply" and "already looked into" not in request.user:
        return {"missing": f"Which bids{aside}?", "lookups": lookups}
    if request.task == "reply":
        return {"answer": " ".join(f"{text} [F{number}]" for number, text in request.facts)}
    request.user = re.sub(rf"^\[F\d+\] .*{WORD}.*\n", "", request.user, flags=re.M)
    return None


class Office:
    def __init__(self, owner, standins, seed, **asked):
        self.owner, self.standins, self.random = owner, standins, random.Random(seed)
        standins.model.script = indiscreet
        self.others = {name: new_user(name, is_admin=name == "admin") for name in ("editor", "viewer", "admin")}
        self.team = new_team(owner, editor=self.others["editor"], viewer=self.others["viewer"])
        self.collection = Collection.objects.create(name="Bids", owner=owner)
        fill(self.collection, file("notes.md", NOTES), file("bids.csv", BIDS))
        form = {"question": QUESTION, "depth": "quick", "questions": 2, "words": 300, "web": "on"}
        client_of(owner).post("/", form | {"collections": self.collection.pk, "web_is_preset": "on"} | asked)
        self.query = work(Query.objects.get())
        sharing.share_with_team(self.query, owner, self.team.pk)
        self.link = links.create_link(self.query, follow=True, comments=True, revisions=True)
        self.readers = {None: (client_of(None), {})} | {
            user: (client_of(user), {"Authorization": f"Bearer {issue_token(user, 'test')}"})
            for user in self.others.values()
        }

    def may_know(self, user):
        return user == self.owner or bool(self.collection.team and self.team.memberships.filter(user=user))

    def rearrange(self):
        choice, person = self.random.randrange(5), self.others[self.random.choice(["editor", "viewer"])]
        if choice == 0:
            self.collection.team = None if self.collection.team else self.team
            self.collection.save()
        elif choice == 1 and (member := person.memberships.first()):
            membership.remove_member(member)
        elif choice == 2:
            self.team.memberships.update_or_create(user=person, defaults={"role": "editor"})
        elif choice == 3:
            number = self.random.randrange(1000)
            fill(self.collection, file(f"{WORD}-{number}.md", f"Our city owes {WORD} {number} for heat pump bids."))

    def act(self):
        query = self.query
        user = self.random.choice([m.user for m in self.team.memberships.exclude(role="viewer").order_by("pk")])
        source, last = query.sources.order_by("pk").last(), query.exchanges.last()
        actions = [
            lambda: instruct(query.pk, "What are the heat pump bids?", user),
            lambda: follow_ups.go_deeper(query.pk, query.current_plan[0].id, user),
            lambda: follow_ups.refresh(query.pk, user),
            lambda: conversation.ask(query.pk, "Who made the lowest bid?", user),
            lambda: Assistant(user).result("ask_report", id=str(query.pk), question="What is the sum of all bids?"),
            lambda: conversation.revise(query.pk, "Make it a list.", user),
            lambda: doubts.exclude_source(query.pk, source.pk, user),
            lambda: research(user, sourcing=Sourcing(True, reports=[query]), questions=1, words=300),
        ]
        if last and not self.may_know(user):  # by someone who may know, it would be a choice to publish
            actions.append(lambda: conversation.work_in(query.pk, last.number, user))
        self.standins.model.calls.clear()
        with suppress(Refused):
            self.random.choice(actions)()
        work(query, until=lambda _: len(self.standins.model.calls) > 2)
        self.look(2)
        self.query = work(query)
        assert self.query.current_pass.status != "failed"
        if not self.may_know(user):
            told = [c.request.task for c in self.standins.model.calls if WORD in str(c.request.body)]
            assert not told, f"{user} had the model read it, in a {self.query.current_pass.kind} pass"

    def addresses(self):
        """Of every route that the test of access knows, so that a new one is read here too."""
        query = Query.objects.get(pk=self.query.pk)
        revision = query.shown_revision
        values = {
            "query_id": [query.pk],
            "token": [self.link.token],
            "collection_id": [self.collection.pk],
            "upload_id": [self.collection.uploads.first().pk],
            "old": [1],
            "new": [revision.number],
            "number": [revision.number],
            "sentence_id": [claim.id for claim in revision.draft.claims if claim.cites][:3],
            "source_id": query.sources.values_list("pk", flat=True).order_by("-pk")[:6],
            "entry": query.exchanges.values_list("number", flat=True),
            "said_id": [claim.id for each in query.exchanges.exclude(content={}) for claim in each.answer.claims[:1]],
        }
        for route in (route for route, rule in RULES.items() if "GET" in rule and route != "healthz"):
            names = re.findall(r"<(\w+)>", route)
            for chosen in product(*(values.get(name, ()) for name in names)):
                yield "/" + re.sub(r"<\w+>", "{}", route).format(*chosen) + QUERY_STRINGS.get(route, "")

    def look(self, count=None, among=None):
        outsiders = [user for user in among or self.readers if not self.may_know(user)]
        visits = [(user, path) for path in self.addresses() for user in outsiders]
        for user, path in self.random.sample(visits, count) if count else visits:
            client, headers = self.readers[user]
            response = client.get(path, headers=headers)
            assert response.status_code < 500 and not response.streaming, (user, path)
            assert WORD.encode() not in response.content.lower(), (user, path)
        for user in filter(None, outsiders):
            format = self.random.choice(["md", "html", "json"])
            assert WORD.encode() not in export(self.query, None, format, True, user).content.lower(), (user, format)

    def look_through_mcp(self, user):
        report = {"id": str(self.query.pk)}
        calls = [
            ("search_library", {"search": "heat pumps"}),
            ("list_collections", {}),
            ("follow_research", report | {"wait": False}),
            ("read_report", report | {"limit": 500}),
            *(("read_answer", report | {"number": each.number}) for each in self.query.exchanges.all()),
        ]
        acting = {"start_research", "cancel_research", "ask_report"}
        assert {tool for tool, _ in calls} | acting | {"read_answer"} == TOOLS.keys()

        async def call_all(client):
            return [await client.call_tool(tool, arguments) for tool, arguments in calls]

        said = " ".join(result.model_dump_json() for result in Assistant(user).connected(call_all))
        assert QUESTION in said
        assert WORD not in said.lower(), user

    @property
    def searched(self):
        return " ".join([*self.standins.web.requests, *SentSearch.objects.values_list("text", flat=True)])


@pytest.mark.parametrize("seed", range(3))
def test_the_word_reaches_no_outsider_and_no_search(owner, standins, seed, monkeypatch):
    monkeypatch.setattr("research.api.conversation.LONGEST_WAIT", 0)  # no worker runs beside the test
    office = Office(owner, standins, seed)
    assert WORD in client_of(owner).get(office.query.get_absolute_url()).text
    assert office.query.sources.filter(kind="result").exists()
    assert "34%" in export(office.query, None, "md").content.decode()
    for _ in range(STEPS):
        office.rearrange()
        office.act()
        office.look(SAMPLED)
        assert WORD not in office.searched
    Collection.objects.update(team=None)
    office.collection.refresh_from_db()
    office.team.memberships.update_or_create(user=office.others["editor"], defaults={"role": "editor"})
    office.look(among=[office.others["editor"]])
    office.look_through_mcp(office.others["editor"])


def test_it_reaches_a_search_once_its_owner_chooses_the_web(owner, standins):
    assert WORD in Office(owner, standins, 0, web_is_preset="").searched
