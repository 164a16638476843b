import random
from datetime import timedelta

import pytest
from django.utils import timezone

from research.access import readers_of, visible_queries
from research.automation.deliveries import forget_old
from research.engine.status import locked, set_status
from research.library import deleting
from research.models import Notification, Query, Status, User
from research.notifications.people import mentioned_in
from research.runs import control
from research.runs.steering import conversation
from research.teams.approval import approve
from research.teams.comments import add_comment, reply
from research.teams.membership import remove_member
from research.teams.sharing import share_with_member, share_with_team
from research.teams.tokens import issue_token
from tests.driving import TITLE, begin, research, work
from tests.markup import on_one_line
from tests.notifications.receivers import told
from tests.teams.cast import client_of, new_team, new_user


def comment(query, author, text):
    return add_comment(query.report, query.report.draft.claims[0].id, author, text)


def test_a_run_says_once_that_it_waits_and_once_that_it_finished(owner, standins, signed_in):
    query = work(begin(owner, review_plan=True))
    assert told() == [("owner", "run.waiting")]
    control.cancel(query.pk)
    research(owner)
    assert told() == [("owner", "run.waiting"), ("owner", "run.finished")]
    page = signed_in.get("/notifications/").text
    assert f"“{TITLE}” is ready" in page
    assert "waits for your review" in page


def test_a_failure_gives_its_reason_and_an_outage_is_told_once(owner, standins, signed_in):
    query = begin(owner)
    for status, reason in [(Status.PAUSED, "No answer."), (Status.RUNNING, "")] * 3 + [(Status.FAILED, "Bad <key>.")]:
        with locked(query.pk) as held:
            set_status(held.current_pass, status, reason)
    assert told() == [("owner", "run.waiting"), ("owner", "run.failed")]
    assert "Bad &lt;key&gt;." in signed_in.get("/notifications/").text


def test_what_a_person_sees_happen_is_not_told(owner, standins):
    report = research(owner)
    Notification.objects.all().delete()
    conversation.ask(report.pk, "What does it cost?", owner)
    work(report)
    control.pause(begin(owner).pk)
    approve(report.report, owner)
    assert told() == []


def test_a_later_pass_is_told_to_whoever_started_it(owner, editor, team, standins):
    query = research(owner)
    share_with_team(query, owner, team.pk)
    Notification.objects.all().delete()
    client_of(editor).post(f"{query.get_absolute_url()}refresh/")
    work(query)
    assert told() == [("editor", "run.finished")]


def test_a_share_tells_those_whom_it_reaches_and_a_change_of_role_nobody(report, owner, team, outsider):
    share_with_member(report, owner, "viewer@example.com")
    share_with_member(report, owner, "viewer@example.com", "viewer")
    assert told() == [("viewer", "report.shared")]
    Notification.objects.all().delete()
    share_with_team(report, owner, team.pk)
    assert told() == [("editor", "report.shared"), ("viewer", "report.shared")]


def test_an_approval_tells_the_other_readers_once(shared, editor, outsider):
    approve(shared.report, editor)
    approve(Query.objects.get().report, editor)
    assert told() == [("owner", "revision.approved"), ("viewer", "revision.approved")]


def test_a_mention_reaches_only_readers_and_a_reply_the_thread(shared, owner, editor, viewer, outsider, signed_in):
    first = comment(shared, editor, "@viewer and @outsider@example.com, is this right?")
    assert told() == [("viewer", "comment.mentioned")]
    assert "Told viewer@example.com<" in on_one_line(signed_in.get(shared.get_absolute_url()).text)
    Notification.objects.all().delete()
    reply(first, owner, "@editor yes")
    assert told() == [("editor", "comment.mentioned"), ("viewer", "comment.replied")]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Ask @Ann.", ["ann@a.example"]),
        ("(@ann) or @bo@b.example, please", ["ann@a.example", "bo@b.example"]),
        ("確認を＠annさんに", ["ann@a.example"]),
        ("@ann's figure", ["ann@a.example"]),
        ("@o'neil", ["o'neil@a.example"]),
        ("@bo is two people", []),
        ("write to ann@a.example or sales@ann", []),
        ("https://social.example/@ann and @anna", []),
    ],
)
def test_who_is_mentioned(text, names):
    emails = ("ann@a.example", "bo@a.example", "bo@b.example", "o'neil@a.example")
    readers = [User(pk=number, email=email) for number, email in enumerate(emails, 1)]
    assert sorted(user.email for user in mentioned_in(text, readers)) == names


@pytest.mark.parametrize("loss", ["removed", "deleted"])
def test_a_notification_goes_with_the_right_to_see_its_report(shared, owner, viewer, team, loss):
    comment(shared, owner, "@viewer see the depot")
    browser, token = client_of(viewer), {"Authorization": f"Bearer {issue_token(viewer, 'test')}"}
    assert "see the depot" in browser.get("/notifications/").text
    if loss == "removed":
        remove_member(team.memberships.get(user=viewer))
    else:
        deleting.delete(shared.pk)
    assert "see the depot" not in browser.get("/notifications/").text
    assert browser.get("/api/v1/notifications", headers=token).json() == []
    assert not browser.get("/notifications/unread/").text.strip()


def test_reading_leaves_unread_what_came_since(shared, owner, viewer):
    for text in ("@viewer one", "@viewer two"):
        comment(shared, owner, text)
    browser, token = client_of(viewer), {"Authorization": f"Bearer {issue_token(viewer, 'test')}"}
    newest, oldest = browser.get("/api/v1/notifications", headers=token).json()
    assert "<b>1<" in on_one_line(browser.post("/notifications/read/", {"up_to": oldest["id"]}).text)
    assert browser.get("/api/v1/notifications?unread=true", headers=token).json() == [newest]


def test_old_notifications_are_forgotten(shared, owner):
    approve(shared.report, owner)
    Notification.objects.filter(user__email="editor@example.com").update(created=timezone.now() - timedelta(days=91))
    forget_old()
    assert told() == [("viewer", "revision.approved")]


def test_a_reports_readers_are_those_who_can_see_it(db):
    rng = random.Random(7)
    people = [new_user(f"person{number}", is_admin=number == 0) for number in range(6)]
    teams = [new_team(one, viewer=other) for one, other in (rng.sample(people, 2) for _ in range(3))]
    for _ in range(20):
        query = Query.objects.create(
            owner=rng.choice([None, *people]), deleted=rng.choice([None, None, timezone.now()])
        )
        for team in rng.sample(teams, rng.randrange(3)):
            query.shares.create(team=team)
        for user in rng.sample(people, rng.randrange(2)):
            query.shares.create(user=user)
        assert set(readers_of(query)) == {user for user in people if query in visible_queries(user)}
