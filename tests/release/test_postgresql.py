"""Each release's rows in that release's tables on PostgreSQL, opened by today's code."""

import json
import sqlite3
from contextlib import closing

import psycopg
import pytest
from psycopg.sql import SQL, Identifier

from tests.processes import Postgres
from tests.release.dumping import DUMPS, unpack

SCRIPT = """
import json
from research.reports.citations import run_as_json
from research.runs import control
from tests.driving import work
from tests.operations.wholeness import flaws_of

sentences = {name: run_as_json(Query.objects.get(pk=pk))["sentences"] for name, pk in RUNS.items()}
assert Document.objects.exists() and not Document.objects.filter(words=0).exists()
assert Verdict.objects.exists() and not Verdict.objects.filter(ruling={}).exists()
assert set(Job.objects.filter(role="tool").values_list("task", flat=True)) == {"search"}
assert Job.objects.filter(variant=1, stage="critique").exists()
control.resume(RUNS["paused"])
print(json.dumps([sentences, flaws_of(work(Query.objects.get(pk=RUNS["paused"])))]))
"""


def copy_rows(source, url):
    """But for the library's index, which each database keeps in its own form."""
    with psycopg.connect(url, options="-c timezone=UTC") as target:
        tables = target.execute("SELECT tablename FROM pg_tables WHERE tablename LIKE 'research%'").fetchall()
        for table in {name for (name,) in tables} - {"research_searchtext"}:
            rows = source.execute(f'SELECT * FROM "{table}"')
            name, columns = Identifier(table), [column[0] for column in rows.description]
            statement = SQL("COPY {} ({}) FROM STDIN").format(name, SQL(", ").join(map(Identifier, columns)))
            with target.cursor().copy(statement) as copy:
                for row in rows:
                    copy.write_row(row)
            if "id" in columns and (counter := _counter(target, table)):
                target.execute(SQL("SELECT setval(%s, max(id)) FROM {}").format(name), [counter])


def _counter(target, table):
    return target.execute("SELECT pg_get_serial_sequence(%s, 'id')", [table]).fetchone()[0]


@pytest.mark.parametrize("dump", sorted(DUMPS.iterdir()), ids=lambda dump: dump.name)
def test_the_rows_are_migrated_and_the_paused_run_goes_on(site, dump):
    facts = json.loads((dump / "facts.json").read_text("utf-8"))
    site.postgres = Postgres()
    site.environment["DATABASE_URL"] = site.postgres.url
    with closing(sqlite3.connect(unpack(dump, site.folder / "data"))) as source:
        (released,) = source.execute("SELECT max(name) FROM django_migrations WHERE app = 'research'").fetchone()
        migrated = site.run("migrate", "research", released)
        assert migrated.returncode == 0, migrated.stderr
        copy_rows(source, site.postgres.url)

    sentences, flaws = json.loads(site.script(f"RUNS = {facts['runs']!r}\n{SCRIPT}"))
    for name, run in facts["shown"].items():
        assert [(s["text"], s["state"]) for s in sentences[name]] == [(s["text"], s["state"]) for s in run["sentences"]]
    assert flaws == []
