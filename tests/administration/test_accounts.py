import json

import pytest
from django.core.management import CommandError
from django.db import models

from research.access import access_to, visible_collections, visible_queries
from research.administration import accounts
from research.documents.rights import expect_may_direct
from research.engine import sweeper
from research.models import Collection, Invitation, LogEntry, Query, Source, User
from research.refusal import Refused
from research.runs import control
from research.teams.approval import approve
from research.teams.comments import add_comment
from research.teams.invitations import invite
from research.teams.links import create_link
from research.teams.sharing import share_with_team
from research.teams.tokens import issue_token, user_for_token
from tests.driving import begin, research, work
from tests.teams.cast import client_of, new_team, new_user

pytestmark = pytest.mark.usefixtures("standins")


def test_disabling_ends_every_way_in_and_enabling_revives_no_session_or_token(as_admin, owner, outsider):
    browser, token, query = client_of(owner), issue_token(owner, "test"), begin(owner)
    link, stranger = create_link(query, follow=True).get_absolute_url(), client_of(None)
    invite(owner, outsider.email, new_team(owner))
    credentials = {"login": owner.email, "password": "a long password"}

    as_admin.post(f"/admin/accounts/{owner.pk}/", {"change": "disable"})
    stranger.post("/accounts/login/", credentials)
    assert (stranger.get("/").status_code, stranger.get(link).status_code) == (302, 404)
    assert (work(query).status, query.current_pass.jobs.filter(state="done").count()) == ("paused", 0)
    assert not Invitation.objects.exists()
    with pytest.raises(Refused, match="disabled"):
        control.resume(query.pk)

    as_admin.post(f"/admin/accounts/{owner.pk}/", {"change": "enable"})
    assert (browser.get("/").status_code, user_for_token(token)) == (302, None)
    stranger.post("/accounts/login/", credentials)
    assert (stranger.get("/").status_code, stranger.get(link).status_code) == (200, 200)


def test_an_editor_can_take_up_a_disabled_persons_run(admin, owner):
    team, query = new_team(owner, editor=(editor := new_user("editor"))), begin(owner, questions=1)
    share_with_team(query, owner, team.pk)
    accounts.disable(owner)
    client_of(editor).post(f"{query.get_absolute_url()}control/resume/")
    assert (work(query).status, query.passes.get().payer) == ("complete", editor)


@pytest.mark.parametrize("change", ["disable", "demote", "delete"])
def test_the_last_admin_stays(admin, redraft, change):
    accounts.disable(new_user("other", is_admin=True))
    with pytest.raises(CommandError, match="only admin"):
        redraft("accounts", change, admin.email)
    assert User.objects.filter(is_admin=True, is_active=True).get() == admin


def test_an_admin_cannot_lock_themselves_out(as_admin, admin):
    new_user("other", is_admin=True)
    assert "your own account" in as_admin.post(f"/admin/accounts/{admin.pk}/", {"change": "disable"}, follow=True).text


def test_deleting_hands_over_reports_and_keeps_a_teams_documents_within_it(as_admin, owner, outsider):
    viewer, editor = new_user("viewer"), new_user("editor")
    team, query = new_team(owner, viewer=viewer, editor=editor), research(owner, questions=1)
    private = Collection.objects.create(name="Mine", owner=owner)
    teams = Collection.objects.create(name="Ours", owner=owner, team=team)
    query.collections.add(teams)
    query.sources.update(kind=Source.Kind.FILE, collection=teams)
    share_with_team(query, owner, team.pk)
    add_comment(query.report, query.report.draft.claims[0].id, owner, "Sure?")
    approve(query.report, owner)
    link = create_link(query).get_absolute_url()

    assert (
        "is deleted" in as_admin.post(f"/admin/accounts/{owner.pk}/delete/", {"heir": outsider.email}, follow=True).text
    )
    assert not User.objects.filter(pk=owner.pk).exists()
    assert list(visible_collections(outsider)) == [private]
    assert Collection.objects.get(pk=teams.pk).owner == team.memberships.get(role="owner").user == editor
    inherited = access_to(outsider, query.pk)
    assert (inherited.is_owner, inherited.sees_notes) == (True, False)
    with pytest.raises(Refused):
        expect_may_direct(outsider, inherited.query.current_pass)
    assert f"Approved by {owner.email}" in client_of(viewer).get(query.get_absolute_url()).text
    assert (query.comments.get().text, client_of(None).get(link).status_code) == ("Sure?", 404)
    details = LogEntry.objects.get(action="account_deleted").details
    assert details == {"person": owner.email, "heir": outsider.email, "reports": 1, "collections": 1}


@pytest.mark.parametrize("owned", [begin, new_team, lambda owner: Collection.objects.create(name="Mine", owner=owner)])
def test_an_admin_cannot_hand_themselves_what_was_not_shared_with_them(as_admin, admin, owner, owned):
    owned(owner)
    page = as_admin.post(f"/admin/accounts/{owner.pk}/delete/", {"heir": admin.email}, follow=True).text
    assert "did not share with you" in page
    assert User.objects.get(pk=owner.pk).is_active


def test_an_admin_may_take_over_what_they_see_already(as_admin, admin, owner):
    share_with_team(begin(owner), owner, new_team(owner, viewer=admin).pk)
    as_admin.post(f"/admin/accounts/{owner.pk}/delete/", {"heir": admin.email})
    assert Query.objects.get().owner == admin


def test_a_team_of_one_goes_to_the_heir(owner, outsider):
    team = new_team(owner)
    collection = Collection.objects.create(name="Ours", owner=owner, team=team)
    accounts.delete(owner, outsider)
    assert list(team.memberships.values_list("user", "role")) == [(outsider.pk, "owner")]
    assert list(visible_collections(outsider)) == [collection]


def test_what_was_never_shared_can_be_erased_in_place_of_being_handed_over(owner, outsider, redraft):
    shared, _private = begin(owner), begin(owner)
    share_with_team(shared, owner, new_team(owner).pk)
    shared.collections.add(read := Collection.objects.create(name="Read", owner=owner))
    Collection.objects.create(name="Diary", owner=owner)
    redraft("accounts", "delete", owner.email, "--to", outsider.email, "--erase-unshared")
    assert list(Query.objects.all()) == list(visible_queries(outsider)) == [shared]
    assert list(Collection.objects.all()) == [read]


def test_without_a_fit_heir_nothing_changes(owner, outsider, redraft):
    begin(owner)
    accounts.disable(outsider)
    for heir in ([], ["--to", owner.email], ["--to", outsider.email], ["--to", "nobody@example.com"]):
        with pytest.raises(CommandError):
            redraft("accounts", "delete", owner.email, *heir)
    redraft("accounts", "delete", outsider.email)
    [row] = json.loads(redraft("accounts", "--json"))
    assert (row["email"], row["active"], row["reports"]) == (owner.email, True, 1)


def test_only_what_is_handed_over_can_hold_up_a_deletion():
    relations = (
        field
        for field in User._meta.get_fields(include_hidden=True)
        if field.auto_created and field.is_relation and not field.many_to_many
    )
    holding = {one.related_model for one in relations if one.on_delete not in (models.CASCADE, models.SET_NULL)}
    assert holding == {Query, Collection}


def test_an_admin_stops_a_run_without_learning_its_question(as_admin, owner, redraft):
    first, second = begin(owner, "A confidential merger?"), begin(owner)
    page = as_admin.get("/admin/runs/").text
    assert str(first.pk) in page
    assert "confidential" not in page + redraft("runs")
    as_admin.post(f"/admin/runs/{first.pk}/stop/")
    redraft("runs", "--stop", str(second.pk)[:8])
    sweeper.sweep()
    assert (work(first).status, work(second).status, redraft("runs", "--json").strip()) == (
        "cancelled",
        "cancelled",
        "[]",
    )
    assert "An admin stopped this run." in client_of(owner).get(first.get_absolute_url()).text
    with pytest.raises(Refused):
        control.resume(first.pk)
    assert "has ended already" in as_admin.post(f"/admin/runs/{first.pk}/stop/", follow=True).text
