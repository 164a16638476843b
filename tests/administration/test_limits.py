import json
import random
from datetime import UTC, datetime, timedelta

import pytest
from django.core.management import CommandError
from django.utils import timezone

from research.administration import accounts
from research.administration.limiting import set_limits, written
from research.engine import limits, sweeper
from research.engine.admission import go_on
from research.engine.status import locked
from research.library import deleting
from research.models import Installation, Job, Pass, Query, Spending, User
from research.refusal import Refused
from research.runs import control
from research.runs.steering.edits import edit_paragraph
from research.teams.sharing import share_with_team
from research.teams.tokens import issue_token
from tests.driving import begin, research, work
from tests.teams.cast import client_of, new_team, new_user

pytestmark = pytest.mark.usefixtures("standins")


def spent(user):
    return [allowance.spent_tokens for allowance in limits.allowances_of(user)]


def statuses(*queries):
    return [Query.objects.get(pk=query.pk).status for query in queries]


def test_by_default_a_fourth_run_queues_and_says_who_can_raise_the_limit(owner, admin):
    *_, fourth = runs = [begin(owner) for _ in range(4)]
    assert statuses(*runs) == ["running"] * 3 + ["queued"]
    assert "the limit is 3 at once" in fourth.current_pass.notice
    assert admin.email in fourth.current_pass.notice
    set_limits(owner, {"runs": "none"})
    sweeper.sweep()
    assert statuses(fourth) == ["running"]


def test_a_teams_members_share_its_runs_and_hold_up_nobody_else(owner, outsider):
    set_limits(new_team(owner, editor=(editor := new_user("editor"))), {"runs": "1"})
    first, second, other = begin(owner), begin(editor), begin(outsider)
    sweeper.sweep()
    assert statuses(first, second, other) == ["running", "queued", "running"]
    assert "“Energy”" in second.current_pass.notice
    control.cancel(first.pk)
    sweeper.sweep()
    assert statuses(second) == ["running"]


@pytest.mark.parametrize("kind", ["dollars", "tokens"])
@pytest.mark.parametrize("scope", ["person", "team"])
def test_the_default_limits_refuse_a_run_in_the_browser_and_the_api(owner, admin, scope, kind):
    team = new_team(owner) if scope == "team" else None
    most = limits.default_limits(scope, Installation.current())[kind]
    Spending.objects.create(month=limits.this_month(), team=team, payer=admin if team else owner, **{kind: most})
    headers = {"Authorization": f"Bearer {issue_token(owner, 'test')}"}
    api = client_of(None).post("/api/v1/queries", {"question": "Why?"}, "application/json", headers=headers)
    page = client_of(owner).post("/", {"question": "Why?", "depth": "quick", "web": "on"})
    for reply in (api, page):
        assert "monthly limit" in reply.text
        assert admin.email in reply.text
    assert (api.status_code, Query.objects.count()) == (422, 0)


def test_a_run_pauses_at_the_limit_and_goes_on_when_it_is_raised(owner, admin):
    set_limits(owner, {"tokens": "5000"})
    query = work(begin(owner))
    paused = query.current_pass
    assert (paused.status, spent(owner)) == ("paused", [paused.tokens])
    last = Job.objects.filter(output_tokens__gt=0).latest("finished")
    assert paused.tokens - last.input_tokens - last.output_tokens < 5000 <= paused.tokens
    assert "limit of 5,000 tokens" in client_of(owner).get(query.get_absolute_url()).text
    with pytest.raises(Refused, match=admin.email):
        control.resume(query.pk)

    set_limits("person", {"tokens": "none"})
    sweeper.sweep()
    assert statuses(query) == ["paused"]
    set_limits(owner, {"tokens": "default"})
    sweeper.sweep()
    assert work(query).status == "complete"
    assert not Job.objects.exclude(faults=0).exists()


def test_a_new_month_starts_afresh_and_wakes_paused_runs(owner, monkeypatch):
    set_limits(owner, {"tokens": "1"})
    query = work(begin(owner))
    later = limits.next_month() + timedelta(seconds=1)
    monkeypatch.setattr(timezone, "now", lambda: later)
    sweeper.sweep()
    assert (statuses(query), spent(owner)) == (["running"], [0])


def test_a_month_is_the_installations_own(settings, monkeypatch):
    settings.TIME_ZONE = "Asia/Tokyo"
    monkeypatch.setattr(timezone, "now", lambda: datetime(2030, 12, 31, 16, tzinfo=UTC))
    assert (str(limits.this_month()), limits.next_month().isoformat()) == ("2031-01-01", "2031-02-01T00:00:00+09:00")


def test_erasing_a_report_or_an_account_gives_nothing_back(owner):
    team = new_team(owner, editor=(editor := new_user("editor")))
    Installation.objects.update_or_create(pk=1, defaults={"input_price": 2, "output_price": 8})
    used = research(editor, questions=1).current_pass
    research(owner, questions=1)
    both = sum(one.tokens for one in Pass.objects.all())
    deleting.delete(used.query_id)
    deleting.erase(used.query_id)
    assert spent(editor) == [used.tokens, both]
    assert 0 < limits.allowances_of(editor)[0].spent_dollars == pytest.approx(used.cost)
    editor.delete()
    assert limits.allowances(teams=[team])[0].spent_tokens == both


def test_an_editor_pays_for_their_own_question_and_cannot_spend_the_owners_allowance(owner):
    team = new_team(owner, editor=(editor := new_user("editor")))
    query = research(owner, questions=1)
    share_with_team(query, owner, team.pk)
    before, headers = spent(owner)[0], {"Authorization": f"Bearer {issue_token(editor, 'test')}"}

    def ask():
        path = f"/api/v1/queries/{query.pk}/ask"
        return client_of(None).post(path, {"question": "What of costs?"}, "application/json", headers=headers)

    ask()
    asked = work(query).current_pass
    assert (spent(owner)[0], spent(editor)[0]) == (before, asked.tokens)
    set_limits(editor, {"tokens": str(asked.tokens)})
    assert ask().status_code == 409


def test_a_plan_that_a_deleted_person_left_waiting_is_researched_within_the_heirs_limits(owner, outsider):
    query = work(begin(owner, review_plan=True))
    accounts.delete(owner, outsider)
    set_limits(outsider, {"tokens": "0"})
    with locked(query.pk) as waiting:
        go_on(waiting.current_pass)
    assert (statuses(query), query.passes.get().payer) == (["paused"], outsider)


def test_at_the_limit_a_report_can_still_be_changed_and_exported(owner):
    query = research(owner, questions=1)
    set_limits(owner, {"dollars": "0"})
    block = query.report.draft.sections[1].blocks[0]
    edit_paragraph(query.pk, query.report.number, block.id, "We prefer otters.", owner)
    browser = client_of(owner)
    assert "We prefer otters." in browser.get(f"{query.get_absolute_url()}download/").text
    assert "Limit reached" in browser.get("/accounts/limits/").text


@pytest.mark.parametrize(
    ("kind", "typed", "meant"),
    [
        ("dollars", " $1,200.50", 1200.5),
        ("dollars", "0", 0),
        ("tokens", "1.5M", 1_500_000),
        ("tokens", "２０，０００", 20_000),
        ("runs", "None", None),
    ],
)
def test_a_limit_is_read_as_people_write_it(owner, kind, typed, meant):
    set_limits(owner, {kind: typed})
    assert User.objects.get().limits == {kind: meant}


@pytest.mark.parametrize("typed", ["-1", "1,5", "20.000", "nan", "inf", "1e9", "9" * 400, "lots", "$5", "\0"])
def test_a_doubtful_amount_is_refused_and_nothing_changes(as_admin, owner, typed):
    reply = as_admin.post(f"/admin/accounts/{owner.pk}/limits/", {"dollars": "77", "tokens": typed})
    assert (reply.status_code, User.objects.get(pk=owner.pk).limits) == (400, {})
    assert 'value="77"' in reply.text


def test_what_a_form_shows_reads_back_the_same(owner):
    chance = random.Random(1)
    for _ in range(40):
        meant = {"dollars": chance.randrange(10 ** chance.randint(1, 9)) / 100, "tokens": 10 ** chance.randint(0, 15)}
        set_limits(owner, {kind: written(most) for kind, most in meant.items()})
        assert owner.limits == meant


def test_limits_are_set_on_the_page_and_on_the_command_line(as_admin, owner, redraft):
    team = new_team(owner)
    as_admin.post("/admin/limits/", {"each": "team", "dollars": "none", "tokens": "", "runs": "4"})
    as_admin.post(f"/admin/limits/teams/{team.pk}/", {"dollars": "", "tokens": "2M", "runs": ""})
    redraft("limits", "--person", "Owner@Example.com", "--dollars", "7.5")
    rows = {
        row["name"]: (row["dollars"], row["tokens"], row["runs"]) for row in json.loads(redraft("limits", "--json"))
    }
    assert (rows["Energy"], rows[owner.email]) == ((None, 2_000_000, 4), (7.5, 50_000_000, 3))
    assert redraft("limits", "--each", "person").splitlines()[1].split()[2:5] == ["50", "50,000,000", "3"]
    for wrong in (["--runs", "2"], ["--each", "person", "--runs", "0"], ["--person", "nobody@example.com"]):
        with pytest.raises(CommandError):
            redraft("limits", *wrong)
