"""`/healthz` and the admin's page."""

import pytest
from django.db import OperationalError
from django.urls import reverse
from django.utils import timezone

from research.engine import heartbeat
from research.models import Heartbeat, Installation, User
from research.models.workers import SILENCE
from tests.driving import begin, research
from tests.processes import free_port
from tests.standins.model import Refusal

pytestmark = pytest.mark.usefixtures("db")
WELL = {"ok": True, "database": True, "broker": True, "disk": True, "workers": 1, "silent_workers": 0, "stalled": False}


@pytest.fixture
def admin(client):
    user = User.objects.create_user("admin@example.com", is_admin=True)
    client.force_login(user)
    return user


def health(client):
    reply = client.get("/healthz")
    return reply.status_code, reply.json()


def test_health_needs_a_live_worker(client):
    assert health(client) == (503, WELL | {"ok": False, "workers": 0})
    heartbeat.beat()
    assert health(client) == (200, WELL)
    heartbeat.sign_off()
    assert health(client)[0] == 503


def test_health_counts_a_worker_that_has_gone_silent(client):
    heartbeat.beat()
    Heartbeat.objects.create(name="frozen:1", seen=timezone.now() - SILENCE)
    assert health(client) == (200, WELL | {"silent_workers": 1})


def test_health_names_the_part_that_is_down(client, settings, monkeypatch):
    def down():
        raise OperationalError

    heartbeat.beat()
    settings.EMBEDDED, settings.REDIS_URL = False, f"redis://127.0.0.1:{free_port()}/0"
    assert health(client) == (503, WELL | {"ok": False, "broker": False})
    monkeypatch.setattr(Heartbeat, "alive", down)
    assert health(client)[1]["database"] is False


@pytest.mark.parametrize("name", ["operations", "operations_queue"])
def test_only_an_admin_sees_the_usage(client, owner, name):
    assert client.get(reverse(name)).status_code == 302
    client.force_login(owner)
    assert client.get(reverse(name)).status_code == 403


def test_a_new_installation_has_nothing_to_show(client, admin):
    page = client.get(reverse("operations"), {"days": "soon"}).text
    for said in ("Nothing is running", "No research began", "Nothing failed", "No worker is running"):
        assert said in page


def test_it_shows_usage_the_queue_and_failures_but_no_private_question(client, admin, owner, standins):
    finished = research(owner, questions=1)
    standins.model.script = lambda request: Refusal(401, {"error": {"message": "Bad key."}})
    failed = research(owner, "A confidential merger?")
    Installation.objects.update(max_runs_per_person=1)
    begin(admin, "Is <b>mine</b> shown?")
    begin(admin)
    reply = client.get(reverse("operations"))
    assert f"{finished.current_pass.tokens:,}" in reply.text
    assert [row["email"] for row in reply.context["usage"].by_person] == [owner.email, admin.email]
    assert [run.query for run in reply.context["usage"].failed_runs] == [failed]
    assert "Is &lt;b&gt;mine&lt;/b&gt; shown?" in reply.text
    assert "the limit is 1 at once" in reply.text
    assert "confidential" not in reply.text
