from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.utils import timezone

from research.automation.watches import set_watch, start_due_watches
from research.engine.status import locked
from research.library import deleting
from research.models import Notification, Pass, Query, User, Watch
from research.runs import control
from research.runs.steering.edits import edit_paragraph
from research.runs.steering.follow_ups import refresh
from research.teams.tokens import issue_token
from tests.driving import QUESTION, begin, work
from tests.notifications.receivers import told
from tests.notifications.test_webhooks import at_once
from tests.processes import wait_for
from tests.steering.reading import cited_paragraph
from tests.steering.test_refresh import change_figure, page_of
from tests.teams.cast import client_of


@pytest.fixture
def report(owner, researched):
    query = researched(owner)
    query.notifications.all().delete()
    return query


def overdue(query, days=0, **caps):
    set_watch(query.pk, query.owner, "week", **caps)
    due = timezone.now() - timedelta(days=days, minutes=1)
    Watch.objects.update(due=due, since=due - timedelta(weeks=1))


def watched(query, **caps):
    overdue(query, **caps)
    start_due_watches()
    return work(query)


def refreshes():
    return Pass.objects.filter(kind="refresh").count()


def test_nothing_runs_early_and_nobody_is_told_when_nothing_changed(shared, owner):
    set_watch(shared.pk, owner, "week")
    start_due_watches()
    assert refreshes() == 0
    watched(shared)
    assert (refreshes(), told(), Watch.objects.get().outcome) == (1, [], "Nothing changed.")


def test_a_change_tells_the_readers_who_want_it_and_links_to_the_redline(shared, owner, editor, viewer, standins):
    set_watch(shared.pk, owner, "week")
    client_of(editor).post(f"{shared.get_absolute_url()}watch/mute/")
    change_figure(standins, shared, cited_paragraph(shared.report)[1].claims[0])
    query = watched(shared)
    assert told() == [("owner", "watch.changed"), ("viewer", "watch.changed")]
    link = viewer.notifications.get().get_absolute_url()
    assert link == f"{query.get_absolute_url()}compare/{shared.report.number}/{query.report.number}/"
    assert "1999" in client_of(viewer).get(link).text
    watched(query)
    assert len(told()) == 2


def test_a_source_that_cannot_be_read_is_no_change_but_is_noted(shared, standins):
    standins.web.pages[page_of(shared, cited_paragraph(shared.report)[1].claims[0])] = (404, "Gone")
    watched(shared)
    assert (told(), Watch.objects.get().outcome.code) == ([], "watch_in_part")


def test_a_refresh_that_is_finished_early_does_not_say_that_nothing_changed(report):
    overdue(report)
    start_due_watches()
    control.finish(report.pk)
    work(report)
    assert Watch.objects.get().outcome.code == "watch_in_part"


def test_a_persons_edit_during_the_refresh_is_no_news(shared, owner):
    overdue(shared)
    start_due_watches()
    block = cited_paragraph(shared.report)[1]
    edit_paragraph(shared.pk, shared.latest.number, block.id, "We will decide in May.", owner)
    assert work(shared).report.number > shared.report.number
    assert told() == []


def test_it_keeps_to_its_cap_and_tells_its_owner_when_that_was_too_low(shared, standins):
    for paragraph in (0, 1, -1):
        change_figure(standins, shared, cited_paragraph(shared.report, paragraph)[1].claims[0])
    query = watched(shared, max_tokens=3000)
    assert query.current_pass.tokens <= query.current_pass.max_tokens == 3000
    assert [name for name, event in told() if event == "watch.failed"] == ["owner"]


@pytest.mark.django_db(transaction=True)
def test_missed_turns_and_several_workers_make_one_refresh(report):
    overdue(report, days=30)
    at_once(start_due_watches)
    work(report)
    start_due_watches()
    assert refreshes() == 1
    assert timedelta(days=4) < Watch.objects.get().due - timezone.now() < timedelta(days=5)


def test_a_worker_that_saw_it_due_starts_nothing_once_another_has_run_it(report, monkeypatch):
    def overtaken(query_id):
        monkeypatch.setattr("research.automation.watches.locked", locked)
        start_due_watches()
        work(report)
        return locked(query_id)

    overdue(report)
    monkeypatch.setattr("research.automation.watches.locked", overtaken)
    start_due_watches()
    assert refreshes() == 1


def test_a_worker_that_dies_while_starting_it_leaves_it_due(report, monkeypatch):
    def die(*arguments):
        refresh(*arguments)
        raise SystemExit

    overdue(report)
    with monkeypatch.context() as dying, pytest.raises(SystemExit):
        dying.setattr("research.automation.watches.refresh", die)
        start_due_watches()
    start_due_watches()
    assert refreshes() == 1


@pytest.mark.slow
def test_a_server_that_is_killed_in_a_refresh_finishes_it_and_starts_no_other(site):
    site.add_user()
    assert site.run("ask", QUESTION, "--depth", "quick").returncode == 0
    site.script(
        "from research.automation.watches import set_watch\n"
        "watch = set_watch(Query.objects.get().pk, User.objects.get(), 'week')\n"
        "Watch.objects.update(due=watch.since)"
    )
    server, statuses = site.serve(), "SELECT status FROM research_pass WHERE kind = 'refresh'"
    wait_for(lambda: site.sql(statuses))
    server.kill()
    site.script("from research.automation.watches import start_due_watches\nstart_due_watches()")
    site.serve()
    wait_for(lambda: site.sql(statuses) == [("complete",)])
    assert site.script("print(Watch.objects.get().outcome)") == "Nothing changed."


def test_it_waits_for_other_research_a_deleted_report_and_a_disabled_owner(report, owner):
    overdue(report)
    refresh(report.pk, owner)
    start_due_watches()
    work(report)
    deleting.delete(report.pk)
    start_due_watches()
    deleting.restore(report.pk)
    User.objects.update(is_active=False)
    start_due_watches()
    assert refreshes() == 1
    User.objects.update(is_active=True)
    start_due_watches()
    assert refreshes() == 2


def test_it_ends_when_the_report_is_no_longer_its_owners(report, outsider):
    overdue(report)
    Query.objects.update(owner=outsider)
    start_due_watches()
    assert (refreshes(), Watch.objects.count()) == (0, 0)


def test_one_that_cannot_start_tells_its_owner_why_once(shared, owner):
    overdue(shared)
    Watch.objects.update(max_cost=1)  # the stand-in model has no price
    start_due_watches()
    start_due_watches()
    assert (refreshes(), told()) == (0, [("owner", "watch.failed")])
    assert "prices" in owner.notifications.get().reason


def test_it_is_paid_for_by_its_owner_and_does_not_start_past_their_limit(shared, owner):
    assert watched(shared).current_pass.payer == owner
    Notification.objects.all().delete()
    User.objects.filter(pk=owner.pk).update(limits={"tokens": 1})
    watched(Query.objects.get())
    assert (refreshes(), told()) == (1, [("owner", "watch.failed")])
    assert "can raise limits" in owner.notifications.get().reason


def test_turns_keep_their_day_of_the_month_and_their_hour():
    monthly = Watch(every="month", since=datetime(2031, 1, 31, 9, tzinfo=UTC))
    february = monthly.turn_after(monthly.since)
    assert (february.day, monthly.turn_after(february).day) == (28, 31)
    with timezone.override("Europe/Berlin"):
        weekly = Watch(every="week", since=datetime(2031, 3, 27, 8, tzinfo=UTC))
        assert weekly.turn_after(weekly.since) == datetime(2031, 4, 3, 9, tzinfo=ZoneInfo("Europe/Berlin"))


def test_through_the_api(report, owner, client):
    token = {"Authorization": f"Bearer {issue_token(owner, 'test')}"}

    def put(query, **wanted):
        return client.put(f"/api/v1/queries/{query.pk}/watch", wanted, "application/json", headers=token)

    first = put(report, every="month").json()
    assert first["max_tokens"] == 200_000
    assert put(report, every="month", max_tokens=5000).json() == first | {"max_tokens": 5000}
    assert put(report, every="day").status_code == put(report, every="week", max_tokens=None).status_code == 422
    assert "no finished report" in put(begin(owner), every="week").json()["detail"]
    assert client.delete(f"/api/v1/queries/{report.pk}/watch", headers=token).status_code == 204
    assert client.get(f"/api/v1/queries/{report.pk}/watch", headers=token).status_code == 404
