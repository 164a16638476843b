import hmac
from base64 import b64decode, b64encode
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.utils import timezone

from research.automation import deliveries
from research.automation.webhooks import add_webhook, ping
from research.models import Delivery, LogEntry, Webhook
from research.models.notifications import Event
from research.refusal import Refused
from research.teams.approval import approve
from research.teams.membership import remove_member
from research.teams.tokens import issue_token
from tests.driving import QUESTION, research
from tests.notifications.receivers import Receiver, deliver
from tests.notifications.test_telling import comment
from tests.processes import PASSWORD
from tests.teams.cast import client_of


@pytest.fixture
def hook(viewer, shared, receiver):
    return add_webhook(viewer, receiver.url, Event.values)


def at_once(action, workers=4):
    def run(_):
        try:
            action()
        finally:
            connection.close()

    with ThreadPoolExecutor(workers) as pool:
        list(pool.map(run, range(workers)))


def test_a_call_is_signed_over_its_id_time_and_body(owner, standins, receiver, client):
    token = {"Authorization": f"Bearer {issue_token(owner, 'test')}"}
    made = client.post("/api/v1/webhooks", {"url": receiver.url}, "application/json", headers=token).json()
    query = research(owner)
    deliver()
    [(headers, body)], [payload] = receiver.calls, receiver.payloads
    signed = f"{headers['webhook-id']}.{headers['webhook-timestamp']}.".encode() + body
    digest = hmac.digest(b64decode(made["secret"].removeprefix("whsec_")), signed, "sha256")
    assert headers["webhook-signature"] == f"v1,{b64encode(digest).decode()}"
    assert payload["type"] == "run.finished"
    assert payload["data"].items() >= {"query_id": str(query.pk), "name": QUESTION, "status": "complete"}.items()
    [delivery] = client.get(f"/api/v1/webhooks/{made['id']}/deliveries", headers=token).json()
    assert (delivery["id"], delivery["state"]) == (headers["webhook-id"], "delivered")
    assert "secret" not in client.get("/api/v1/webhooks", headers=token).json()[0]
    assert LogEntry.objects.get(action="webhook_made").details == {"host": "127.0.0.1"}


def test_it_hears_the_chosen_events_even_of_its_owners_doing(shared, owner, viewer, receiver, signed_in):
    add_webhook(owner, receiver.url, [Event.APPROVED])
    comment(shared, viewer, "@owner look")
    approve(shared.report, owner)
    deliver()
    assert [payload["type"] for payload in receiver.payloads] == ["revision.approved"]
    assert "approved revision" not in signed_in.get("/notifications/").text


def test_a_failed_call_is_repeated_later_with_the_same_id_and_no_redirect_is_followed(hook, shared, owner, receiver):
    receiver.statuses = [503, 302, 307]
    approve(shared.report, owner)
    deliver()
    deliver()
    assert len(receiver.calls) == 1
    for _ in range(5):
        deliver(skip_waits=True)
    assert len(receiver.calls) == hook.deliveries.get(state="delivered").tries == 4
    assert len({(headers["webhook-id"], body) for headers, body in receiver.calls}) == 1


def test_it_is_given_up_after_eight_tries(hook, shared, owner, receiver):
    receiver.statuses = [500] * 20
    approve(shared.report, owner)
    for _ in range(10):
        deliver(skip_waits=True)
    assert len(receiver.calls) == 8
    assert "500" in hook.deliveries.get(state="failed").error


def test_gone_turns_it_off_until_a_test_is_sent(hook, shared, owner, receiver):
    receiver.statuses = [410]
    for _ in range(2):
        comment(shared, owner, "@viewer look")
        deliver(skip_waits=True)
    ping(hook)
    deliver()
    assert [payload["type"] for payload in receiver.payloads] == ["comment.mentioned", "ping"]


def test_a_new_password_turns_it_off(hook, shared, owner, viewer, receiver):
    comment(shared, owner, "@viewer one")
    passwords = {"oldpassword": PASSWORD, "password1": "another long one", "password2": "another long one"}
    client_of(viewer).post("/accounts/password/change/", passwords)
    comment(shared, owner, "@viewer two")
    deliver()
    assert not receiver.calls


def test_a_retry_is_dropped_when_its_reader_has_been_removed(hook, shared, owner, viewer, team, receiver):
    receiver.statuses = [500]
    approve(shared.report, owner)
    deliver()
    remove_member(team.memberships.get(user=viewer))
    deliver(skip_waits=True)
    assert len(receiver.calls) == 1


def test_a_host_that_is_open_only_for_reading_is_refused_when_added_and_at_every_call(owner, settings):
    with Receiver() as unlisted:
        settings.REDRAFT_PRIVATE_HOSTS = (unlisted.host,)
        with pytest.raises(Refused, match="REDRAFT_WEBHOOK_HOSTS"):
            add_webhook(owner, unlisted.url, Event.values)
        for url in (unlisted.url, unlisted.url.replace("127.0.0.1", "localhost")):
            delivery = ping(owner.webhooks.create(url=url, secret="whsec_c2VjcmV0", events=[]))
            deliver()
            assert Delivery.objects.get(pk=delivery.pk).error.code == "webhook_private"
        assert not unlisted.calls


@pytest.mark.parametrize(
    ("url", "cure"),
    [
        ("hooks.example/in", "Write it as"),
        ("ftp://hooks.example/", "Write it as"),
        ("http://hooks.example/", "needs https"),
        ("https://localhost/", "REDRAFT_WEBHOOK_HOSTS"),
        ("https://name:word@hooks.example/", "Leave the name"),
        ("https://hooks.example/" + "a" * 2000, "shorter"),
    ],
)
def test_an_address_that_cannot_work_is_refused_with_its_cure(signed_in, url, cure):
    """Adding a webhook looks nothing up and calls nobody."""
    assert cure in signed_in.post("/notifications/settings/", {"url": url, "events": ["run.failed"]}).text
    assert not Webhook.objects.exists()


def test_a_worker_that_dies_in_a_call_leaves_it_to_another(owner, receiver, monkeypatch):
    ping(add_webhook(owner, receiver.url, Event.values))
    with monkeypatch.context() as dying:
        dying.setattr(deliveries, "_try", lambda delivery: None)
        deliver()
    assert Delivery.objects.get().due > timezone.now()
    deliver(skip_waits=True)
    assert len(receiver.calls) == 1


@pytest.mark.django_db(transaction=True)
def test_several_workers_send_each_call_once(owner, receiver):
    webhook = add_webhook(owner, receiver.url, Event.values)
    ids = [str(webhook.deliveries.create().pk) for _ in range(12)]
    at_once(deliver)
    assert sorted(headers["webhook-id"] for headers, _ in receiver.calls) == sorted(ids)
