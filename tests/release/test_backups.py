"""The backup that each release wrote of its dump, restored by today's code."""

import json

import pytest

from tests.processes import Postgres
from tests.release.dumping import DUMPS
from tests.release.test_postgresql import SCRIPT

RESTORE = """
from django.core.management import call_command
from research.library.shelves import matching
User.objects.create_user("replaced@example.com")
call_command("restore", BACKUP, "--replace")
assert not User.objects.filter(email="replaced@example.com").exists()
paused = Query.objects.get(pk=RUNS["paused"])
assert paused in matching(paused.owner, max(paused.question.rstrip("?").split(), key=len))
"""


@pytest.mark.parametrize("database", ["SQLite", "PostgreSQL"])
@pytest.mark.parametrize("dump", sorted(DUMPS.iterdir()), ids=lambda dump: dump.name)
def test_it_is_restored_and_migrated_and_the_paused_run_goes_on(site, dump, database):
    facts = json.loads((dump / "facts.json").read_text("utf-8"))
    if database == "PostgreSQL":
        site.postgres = Postgres()
        site.environment["DATABASE_URL"] = site.postgres.url
    given = f"RUNS, BACKUP = {facts['runs']!r}, {str(dump / 'backup.zip')!r}"
    sentences, flaws = json.loads(site.script(f"{given}\n{RESTORE}\n{SCRIPT}").splitlines()[-1])
    for name, run in facts["shown"].items():
        assert [(s["text"], s["state"]) for s in sentences[name]] == [(s["text"], s["state"]) for s in run["sentences"]]
    assert flaws == []
