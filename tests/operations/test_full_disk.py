"""SQLite is given no more pages, or the free space is said to be none."""

import errno
import sqlite3
from contextlib import contextmanager
from types import SimpleNamespace

import pytest
from django.core.management import call_command
from django.db import OperationalError, connection
from django.test import Client

from research import connections, space
from research.documents import intake
from research.engine import execution, heartbeat, sweeper, uploads
from research.engine.uploads import add_files
from research.management.commands import serve
from research.models import Collection, Job, Pass, Query
from research.operations import diagnosis
from tests.api.conftest import Caller
from tests.documents.conftest import file, found
from tests.driving import begin, work
from tests.operations.wholeness import flaws_of

pytestmark = pytest.mark.usefixtures("transactional_db", "standins")


@contextmanager
def full_database():
    with connection.cursor() as cursor:
        cursor.execute("VACUUM")
        cursor.execute("PRAGMA max_page_count = 1")
    try:
        yield
    finally:
        connection.close()


def no_space(*ignored, **also_ignored):
    raise OSError(errno.ENOSPC, "No space left on device")


def test_pages_scripts_and_the_api_are_told_and_reading_goes_on(owner):
    query, token = work(begin(owner)), Caller(owner).token
    client, asked = Client(raise_request_exception=False), {"question": "Why? " * 1900}
    client.force_login(owner)
    with full_database():
        page = client.post("/", asked | {"web": "on"})
        script = client.post("/", asked | {"web": "on"}, headers={"HX-Request": "true"})
        api = client.post("/api/v1/queries", asked, "application/json", headers={"Authorization": f"Bearer {token}"})
        assert client.get(query.get_absolute_url()).status_code == 200
    for reply, kind in ((page, "text/html"), (script, "text/plain"), (api, "application/json")):
        assert (reply.status_code, reply["Content-Type"].partition(";")[0]) == (507, kind)
        assert "disk is full" in reply.text
    assert flaws_of(Query.objects.get()) == []


def test_no_call_is_paid_for_while_its_result_could_not_be_saved(client, standins, monkeypatch):
    query = begin()
    Job.objects.update(run_after=query.created.replace(year=2000))
    heartbeat.beat()
    with monkeypatch.context() as patch:
        patch.setattr(space, "free_bytes", lambda: 1000)
        sweeper.sweep()
        assert not execution.work_once() and not standins.model.calls
        assert "disk is full" in Pass.objects.get().notice
        health = client.get("/healthz")
        assert (health.status_code, health.json()["disk"]) == (503, False)
    assert flaws_of(work(query)) == []


def test_a_result_in_hand_waits_for_room_however_long(monkeypatch):
    monkeypatch.setattr(connections, "_PATIENCE_SECONDS", -1)
    monkeypatch.setattr(connections, "_RETRY_SECONDS", 0)
    tries = []

    def save():
        tries.append(error := sqlite3.OperationalError())
        error.sqlite_errorcode = sqlite3.SQLITE_FULL
        if len(tries) < 3:
            raise OperationalError from error
        return "saved"

    assert connections.outwait(save) == "saved"


def test_a_search_that_meets_a_full_disk_is_not_given_up(monkeypatch):
    search, tries = execution.TOOL_TASKS["search"], iter(range(12))
    monkeypatch.setitem(
        execution.TOOL_TASKS, "search", lambda *a: search(*a) if next(tries, None) is None else no_space()
    )
    assert flaws_of(work(begin())) == []


@pytest.mark.parametrize("step", ["originals.keep_bytes", "intake.index_upload"])
def test_a_file_waits_until_there_is_room_for_it(owner, monkeypatch, step):
    collection = Collection.objects.create(owner=owner, name="Heating")
    add_files(collection, [file("notes.md")])
    with monkeypatch.context() as patch:
        patch.setattr(intake, "FULL_DISK_SECONDS", 0)
        patch.setattr(f"research.documents.{step}", no_space)
        assert all(uploads.read_one() for _ in range(intake.MOST_LAPSES + 1))
    assert uploads.read_one()
    assert found(collection, "heat pumps") == ["notes.md"]


def test_the_doctor_finds_it(monkeypatch):
    assert diagnosis.try_disk().is_fine
    monkeypatch.setattr(diagnosis.tempfile, "TemporaryFile", no_space)
    is_fine, message = diagnosis.try_disk()
    assert not is_fine and "disk is full" in message


def test_the_server_starts_although_nothing_can_be_written(monkeypatch, settings, caplog):
    served = []
    settings.REDRAFT_URL = ""
    settings.ALLOWED_HOSTS = list(settings.ALLOWED_HOSTS)
    for name in ("note_address", "invite_first_admin"):
        monkeypatch.setattr(serve, name, no_space)
    for name in ("start_worker", "start_clock", "start_lookout", "exit_now"):
        monkeypatch.setattr(serve, name, lambda *status: None)
    monkeypatch.setattr(serve.signal, "signal", lambda *handler: None)
    monkeypatch.setattr(serve.uvicorn, "Config", lambda *app, **options: SimpleNamespace(load=list))
    monkeypatch.setattr(serve.uvicorn.Server, "run", lambda server, sockets: served.append(sockets[0].close()))
    call_command("serve", port=0)
    assert len(served) == 1
    assert caplog.text.count("The disk is full") == 2
