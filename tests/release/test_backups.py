"""The backup that each release wrote of its dump, restored by today's code."""

import pytest

from tests.processes import Postgres
from tests.release.dumping import slow_while_present

SCRIPT = """
from django.core.management import call_command
from tests.release.opening import expect_whole

User.objects.create_user("replaced@example.com")
call_command("restore", {backup!r}, "--replace")
assert not User.objects.filter(email="replaced@example.com").exists()
expect_whole({release!r})
print("whole")
"""


@pytest.mark.parametrize("database", ["SQLite", "PostgreSQL"])
@pytest.mark.parametrize("dump", slow_while_present())
def test_it_is_restored_and_migrated_and_the_paused_run_goes_on(site, dump, database):
    if database == "PostgreSQL":
        site.postgres = Postgres()
        site.environment["DATABASE_URL"] = site.postgres.url
    assert site.script(SCRIPT.format(backup=str(dump / "backup.zip"), release=dump.name)).endswith("whole")
