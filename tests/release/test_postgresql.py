"""Each release's rows in that release's tables on PostgreSQL, opened by today's code."""

import pytest

from tests.processes import Postgres
from tests.release.dumping import DUMPS, unpack

SCRIPT = """
from research.management.base import prepare_database
from tests.release.opening import copy_to_postgresql, expect_whole

copy_to_postgresql()
prepare_database()
expect_whole({release!r})
"""


@pytest.mark.parametrize("dump", sorted(DUMPS.iterdir()), ids=lambda dump: dump.name)
def test_the_rows_are_migrated_and_the_paused_run_goes_on(site, dump):
    site.postgres = Postgres()
    site.environment["DATABASE_URL"] = site.postgres.url
    unpack(dump, site.folder / "data")
    opened = site.run("shell", "--verbosity", "0", "-c", SCRIPT.format(release=dump.name))
    assert opened.returncode == 0, opened.stderr
    assert "Upgrading the database" in opened.stderr or dump.name != "0.1.0"
