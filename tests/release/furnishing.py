"""Fills an empty installation as people would, against the stand-ins."""

from django.conf import settings

from research.engine import uploads
from research.models import Installation, Job, Query, User
from research.teams import invitations, membership
from tests.api.conftest import Caller
from tests.driving import work
from tests.processes import PASSWORD
from tests.release.asking import begin, upload
from tests.release.equipping import equip
from tests.standins import web
from tests.standins.server import StandIns

NOTES = """# 地熱 notes on heat pumps

The borehole's heat pumps deliver 42 kilowatts of heat to the old city library all winter.
"""
BRIEF = "Our city heats 120 public buildings with gas. Should it adopt heat pumps?"


def furnish():
    """Gives what its people hold, and what they were shown."""
    web.HITS, web.PAGE_WORDS = 2, 170  # which keeps the dump small
    with StandIns(speed=10_000) as standins:
        for name, value in standins.environment.items():
            setattr(settings, name, (value,) if isinstance(getattr(settings, name), tuple) else value)
        Installation.objects.update(input_price="0.25", output_price="2")
        owner, editor, team = _people()
        collection = owner("post", "/collections", {"name": "Notes", "team_id": team})["id"]
        upload(owner, collection, "notes.md", NOTES.encode())
        uploads.read_one()
        runs = {"finished": _finished(owner, collection), "short": _short(owner), "paused": _paused(owner)}
        link = _review(owner, editor, f"/queries/{runs['finished']}", team)
        runs["built_on"], paths = equip(standins, owner, editor, team, runs["finished"])
        upload(owner, collection, "waiting.md", b"A second borehole is planned for the swimming baths.\n")
    held = {"token": owner.token, "link": link, "collection": collection, "runs": runs}
    return held | {"shown": shown(owner, runs), "replies": {path: owner("get", path) for path in paths}}


def shown(api, runs):
    """What no later version may tell differently. How it words and lays out a report is its own affair."""
    seen = {}
    for name, query_id in runs.items():
        run = api("get", f"/queries/{query_id}")
        seen[name] = {key: run[key] for key in ("question", "status", "answer", "usage", "sentences", "sources")}
        seen[name]["questions"] = [pair["question"] for pair in run["qa_pairs"]]
        seen[name]["comments"] = api("get", f"/queries/{query_id}/comments")
        seen[name]["revisions"] = [
            {key: revision[key] for key in ("number", "kind", "author", "approved")}
            for revision in (api("get", f"/queries/{query_id}/revisions/{one['number']}") for one in run["revisions"])
        ]
    return seen


def _people():
    owner = User.objects.create_user("owner@example.com", PASSWORD, is_admin=True)
    editor = User.objects.create_user("editor@example.com", PASSWORD)
    team = membership.create_team(owner, "Energy")
    team.memberships.create(user=editor, role="editor")
    invitations.invite(owner, "viewer@example.com", team)
    return Caller(owner), Caller(editor), team.pk


def _finished(api, collection):
    query = work(begin(api, BRIEF, questions=2, collections=[collection], web=True))
    api("post", f"/queries/{query.pk}/steer", {"instruction": "What do heat pumps cost to run?"})
    return str(work(query).pk)


def _short(api):
    return str(work(begin(api, "Where did auditors lease pumps?", questions=1, short=True)).pk)


def _paused(api):
    """With one answer in the draft, and another between its variants and their merge. An instruction waits."""

    def is_mid_way(query):
        jobs = Job.objects.filter(research_pass__query=query)
        unfinished = jobs.filter(state=Job.State.READY).values("flow")
        half_answered = jobs.filter(flow__in=unfinished, task="answer", state=Job.State.DONE)
        return query.revisions.filter(kind="revise").exists() and half_answered.exists()

    evolve = {"answer": {"variants": 2, "rounds": 1}}
    query = work(begin(api, "Are trams worth it?", questions=2, at_once=1, evolve=evolve), until=is_mid_way)
    api("post", f"/queries/{query.pk}/pause")
    api("post", f"/queries/{query.pk}/steer", {"instruction": "Mind the noise."})
    return str(query.pk)


def _review(owner, editor, run, team):
    """Gives the path of a share link."""
    owner("post", f"{run}/shares", {"team_id": team, "role": "editor"})
    number = owner("get", f"{run}/status")["latest_revision"]
    blocks = [block for section in owner("get", f"{run}/revisions/{number}")["sections"] for block in section["blocks"]]
    said = {"revision": number, "sentence_id": blocks[0]["sentence_ids"][0], "text": "Is this so?"}
    comment = editor("post", f"{run}/comments", said)
    owner("post", f"{run}/comments/{comment['id']}/replies", {"text": "Yes, see its quote."})
    edit = {"revision": number, "text": f"{blocks[1]['text']} The council decides in spring."}
    editor("put", f"{run}/blocks/{blocks[1]['id']}", edit)
    work(Query.objects.get(pk=run.rpartition("/")[2]))
    number = editor("put", f"{run}/blocks/{blocks[1]['id']}/lock")["latest_revision"]
    owner("put", f"{run}/revisions/{number}/approval")
    editor("put", f"{run}/star")
    url = owner("post", f"{run}/shares", {"comments": True, "revisions": True})["url"]
    return url[url.index("/s/") :]
