import json
import threading
from io import StringIO
from zipfile import ZipFile

import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from research.documents.storage import bytes_path, discard_all
from research.engine import heartbeat, leases, uploads
from research.models import Collection, Query, Upload, User
from research.operations.backup import writing
from research.teams.tokens import user_for_token
from research.text.messages import Message, code_of
from tests.driving import begin, work
from tests.operations.picture import furnish, picture
from tests.operations.wholeness import flaws_of

pytestmark = pytest.mark.usefixtures("transactional_db", "standins")
PICTURE = "import json\nfrom tests.operations.picture import picture\nprint(json.dumps(picture()))"


def redraft(*arguments):
    call_command(*map(str, arguments), stdout=(said := StringIO()))
    return said.getvalue()


def meanwhile(action):
    """On another connection, as a worker would."""
    thread = threading.Thread(target=lambda: (action(), connection.close()))
    thread.start()
    thread.join()


def test_a_backup_made_while_a_run_goes_on_holds_one_moment(owner, tmp_path, monkeypatch):
    token = furnish(owner)
    running = work(begin(owner, "Are trams worth it?"), until=lambda query: query.latest)
    before, add_rows = picture(), writing.add_rows

    def add_rows_while_the_run_goes_on(archive, table):
        if table is Query:
            meanwhile(lambda: work(running))
        return add_rows(archive, table)

    monkeypatch.setattr(writing, "add_rows", add_rows_while_the_run_goes_on)
    assert "accounts: 2, reports: 2" in redraft("backup", tmp_path / "a.zip")
    assert Query.objects.get(pk=running.pk).status == "complete"
    discard_all(Collection.objects.get().pk)

    redraft("restore", tmp_path / "a.zip", "--replace")
    assert picture() == before
    assert before["passages"] and before["waiting"] and before["rows"]["Wish"] and before["rows"]["Lead"]
    assert user_for_token(token).check_password("a long password")
    assert flaws_of(work(running)) == []


def test_a_backup_goes_from_sqlite_to_postgresql_and_back(owner, tmp_path, site):
    furnish(owner)
    running = work(begin(owner, "Are trams worth it?"), until=lambda query: query.latest)
    before = picture()
    redraft("backup", tmp_path / "sqlite.zip")
    site.use_server_mode()
    there = f"""
from django.core.management import call_command
call_command("restore", "sqlite.zip")
{PICTURE}
call_command("backup", "postgres.zip")
from tests.driving import work
from tests.operations.wholeness import flaws_of
print(flaws_of(work(Query.objects.get(pk="{running.pk}"))))
"""
    _, restored, _, flaws = site.script(there).splitlines()
    assert (json.loads(restored), flaws) == (before, "[]")
    redraft("restore", tmp_path / "postgres.zip", "--replace")
    assert picture() == before


def test_jobs_in_flight_at_the_backup_are_ready_after_the_restore(tmp_path):
    query = begin()
    leases.claim()
    redraft("backup", tmp_path)
    redraft("restore", next(tmp_path.glob("redraft-*.zip")), "--replace")
    assert flaws_of(work(query)) == []


def test_a_file_that_is_read_just_after_the_snapshot_is_not_lost(owner, tmp_path, monkeypatch):
    furnish(owner)
    monkeypatch.setattr(writing, "bytes_path", lambda upload: meanwhile(uploads.read_one) or bytes_path(upload))
    redraft("backup", tmp_path / "a.zip")
    redraft("restore", tmp_path / "a.zip", "--replace")
    assert list(Upload.objects.values_list("state", flat=True)) == ["ready", "ready"]


def test_a_restored_message_has_its_code(owner, tmp_path):
    begin(owner).passes.update(notice=Message("retrying", "Trying again shortly."))
    redraft("backup", tmp_path / "backup.zip")
    redraft("restore", tmp_path / "backup.zip", "--replace")
    assert code_of(Query.objects.get().current_pass.notice) == "retrying"


def test_nothing_is_overwritten_by_accident(owner, tmp_path):
    redraft("backup", tmp_path / "a.zip")
    assert (tmp_path / "a.zip").stat().st_mode & 0o077 == 0
    with pytest.raises(CommandError, match="exists already"):
        redraft("backup", tmp_path / "a.zip")
    with pytest.raises(CommandError, match=r"not empty \(accounts: 1.*--replace"):
        redraft("restore", tmp_path / "a.zip")
    heartbeat.beat()
    with pytest.raises(CommandError, match="Redraft is running"):
        redraft("restore", tmp_path / "a.zip", "--replace")


@pytest.mark.parametrize(
    ("member", "content", "said"),
    [
        ("rows/research.user.jsonl", b"{half a ro", "no whole Redraft backup"),
        ("rows/research.user.jsonl", b"", "no whole Redraft backup"),
        (writing.MANIFEST, b'{"redraft": "9.0", "schema": []}', "made by Redraft 9.0"),
        (writing.MANIFEST, b"[]", "no whole Redraft backup"),
    ],
)
def test_a_damaged_or_foreign_backup_changes_nothing(owner, tmp_path, member, content, said):
    begin(owner)
    redraft("backup", tmp_path / "a.zip")
    with ZipFile(tmp_path / "a.zip") as whole, ZipFile(tmp_path / "b.zip", "w") as damaged:
        for name in whole.namelist():
            damaged.writestr(name, content if name == member else whole.read(name))
    User.objects.create_user("editor@example.com")
    with pytest.raises(CommandError, match=said):
        redraft("restore", tmp_path / "b.zip", "--replace")
    assert (User.objects.count(), Query.objects.count()) == (2, 1)


def test_a_wrong_path_is_named(tmp_path):
    (tmp_path / "notes.txt").write_text("Not a backup.")
    with pytest.raises(CommandError, match=r"notes\.txt is no whole Redraft backup"):
        redraft("restore", tmp_path / "notes.txt")
    with pytest.raises(CommandError, match=r"none\.zip cannot be used"):
        redraft("restore", tmp_path / "none.zip")
    with pytest.raises(CommandError, match="cannot be written"):
        redraft("backup", tmp_path / "no" / "folder.zip")
