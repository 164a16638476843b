import gc
from contextlib import nullcontext

import pytest
from django.core.cache import cache

from research.api import conversation
from research.engine import leases
from research.llm.client import client_for
from research.models import User
from research.sources.web.search import new_gates
from research.tools import rests, webcache
from tests.standins.remembering import remember_pages
from tests.standins.server import StandIns

pytest_plugins = ["tests.processes", "tests.chromium", "tests.finished", "tests.openid.provider"]


def pytest_collection_finish():
    gc.freeze()  # the modules and the tests stay to the end, so the collector need not walk them again and again


@pytest.fixture
def standins(settings, request, monkeypatch):
    """Stand-in services with next to no latency, and this process's settings pointed at them."""
    remember_pages(monkeypatch)
    is_lasting = "researched" in request.fixturenames
    with nullcontext(request.getfixturevalue("lasting_standins")) if is_lasting else StandIns() as server:
        server.reset(speed=10_000)
        for name, value in server.environment.items():
            setattr(settings, name, (value,) if isinstance(getattr(settings, name), tuple) else value)
        yield server


@pytest.fixture(autouse=True)
def clean_slate(monkeypatch):
    monkeypatch.setattr(leases, "holdings", leases.Holdings())
    monkeypatch.setattr(rests, "GATES", new_gates())
    monkeypatch.setattr(conversation, "LONGEST_WAIT", 0)  # no worker runs beside a test
    cache.clear()
    # These remember what a server at a port did, and the system hands a port out again.
    client_for.cache_clear()
    webcache._reader.cache_clear()


@pytest.fixture
def owner(db):
    return User.objects.create_user("owner@example.com", "a long password")


@pytest.fixture
def outsider(db):
    return User.objects.create_user("outsider@example.com", "a long password")


@pytest.fixture
def signed_in(client, owner):
    client.force_login(owner)
    return client
