import json

import pytest
from django.core.management import CommandError

from research.models import Collection, LogEntry
from research.teams.tokens import issue_token
from tests.driving import research
from tests.teams.cast import client_of, new_team


def logged(**wanted):
    return list(LogEntry.objects.filter(**wanted).reverse().values_list("action", "actor", "via"))


def test_sign_ins_are_logged_but_not_what_a_stranger_types(owner, client):
    for login, password in (("my@secret.word", "x"), (owner.email.upper(), "wrong"), (owner.email, "a long password")):
        client.post("/accounts/login/", {"login": login, "password": password})
    client.post("/accounts/logout/")
    assert logged() == [(action, owner.email, "browser") for action in ("sign_in_failed", "signed_in", "signed_out")]
    assert set(LogEntry.objects.values_list("address", flat=True)) == {"127.0.0.1"}


def test_a_reports_life_is_logged_without_its_words_and_outlives_it(owner, as_admin, standins, redraft):
    query, team = research(owner, "A confidential merger?", questions=1), new_team(owner)
    api, path = (
        client_of(None, headers={"Authorization": f"Bearer {issue_token(owner, 't')}"}),
        f"/api/v1/queries/{query.pk}",
    )
    share = api.post(f"{path}/shares", {"team_id": team.pk}, "application/json").json()
    browser = client_of(owner)
    browser.post(f"{query.get_absolute_url()}sharing/links/", {"shows": query.report.number})
    token = query.links.get().token
    api.put(f"{path}/revisions/{query.report.number}/approval")
    api.delete(f"{path}/revisions/{query.report.number}/approval")
    browser.get(f"{query.get_absolute_url()}download/?format=html")
    api.get(f"{path}/export?format=json")
    api.delete(f"{path}/shares/{share['id']}")
    assert "merger" not in as_admin.get("/admin/log/").text
    api.delete(path)
    api.post(f"{path}/erase")

    assert [f"{action} {via}" for action, _, via in logged(report=query.pk, actor=owner.email)] == [
        "shared api",
        "link_made browser",
        "approved api",
        "approval_withdrawn api",
        "exported browser",
        "exported api",
        "unshared api",
        "report_deleted api",
        "report_erased api",
    ]
    everything = redraft("log", "--json") + redraft("log")
    assert "merger" not in everything
    assert token not in everything


def test_sharing_and_deleting_a_collection_are_logged_without_its_name(owner, signed_in, redraft):
    signed_in.post("/documents/", {"name": "Layoffs", "team": new_team(owner).pk})
    signed_in.post(f"{Collection.objects.get().get_absolute_url()}delete/")
    assert [entry[0] for entry in logged(details__team="Energy")] == ["collection_shared", "collection_deleted"]
    assert "Layoffs" not in redraft("log")


def test_the_page_its_download_and_the_command_find_the_same(as_admin, owner, outsider, redraft):
    for change in ("disable", "enable", "promote"):
        redraft("accounts", change, owner.email)
    redraft("accounts", "disable", outsider.email)
    wanted = {"person": owner.email.title(), "action": "account_disabled", "since": "2020-01-01"}
    [entry] = json.loads(redraft("log", *(f"--{name}={value}" for name, value in wanted.items()), "--json"))
    assert (entry["actor"], entry["via"], entry["details"]) == (None, "command", {"person": owner.email})
    assert json.loads(as_admin.get("/admin/log/", wanted | {"download": ""}).text) == entry
    assert len(as_admin.get("/admin/log/", wanted).context["rows"]) == 1
    assert "errorlist" in as_admin.get("/admin/log/", {"since": "soon", "report": "x", "download": ""}).text
    with pytest.raises(CommandError, match="signed_in"):
        redraft("log", "--action", "logins")


def test_a_teams_name_stays_text_on_the_page_and_in_a_terminal(as_admin, owner, redraft):
    redraft("limits", "--team", new_team(owner, "<i>\x1b[2J\nA").pk, "--runs", "2")
    assert "<i>" not in "".join(as_admin.get(f"/admin/{page}").text for page in ("", "log/", "limits/"))
    assert all(line.isprintable() for line in redraft("log").split("\n"))
