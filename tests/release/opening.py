"""What must hold of a dump, in whichever database it is opened. Tests with another database call it in a process."""

import json
import sqlite3
from contextlib import closing

from django.conf import settings
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.test import Client
from psycopg.sql import SQL, Identifier

from research.library.shelves import matching
from research.models import Document, Job, Query, Verdict
from tests.api.conftest import Caller
from tests.driving import work
from tests.operations.wholeness import flaws_of
from tests.release.dumping import DUMPS
from tests.release.furnishing import shown

# Migrations fill these, and each database keeps the library's index in its own form.
_NOT_COPIED = ("django_", "auth_", "research_searchtext_")


def within(old, new):
    """`new`, without the fields that were added since `old`."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {name: within(old[name], value) for name, value in new.items() if name in old}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(within, old, new))
    return new


def as_told(facts, api):
    """What its release told of it, and what today's code does."""
    then = {"runs": facts["shown"], "replies": facts.get("replies", {})}
    now = {"runs": shown(api, facts["runs"]), "replies": {path: api("get", path) for path in then["replies"]}}
    return then, within(then, now)


def copy_to_postgresql():
    """Builds the tables of the release that wrote the data folder's SQLite file, and copies its rows into them."""
    with closing(sqlite3.connect(settings.DATA_DIR / "redraft.sqlite3")) as source:
        released = source.execute("SELECT app, max(name) FROM django_migrations GROUP BY app").fetchall()
        MigrationExecutor(connection).migrate(released)
        with transaction.atomic(), connection.cursor() as target:
            for table in connection.introspection.table_names(target):
                if not table.startswith(_NOT_COPIED):
                    _copy(source.execute(f'SELECT * FROM "{table}"'), table, target)


def _copy(rows, table, target):
    name, columns = Identifier(table), [column[0] for column in rows.description]
    with target.copy(SQL("COPY {} ({}) FROM STDIN").format(name, SQL(", ").join(map(Identifier, columns)))) as copy:
        for row in rows:
            copy.write_row(row)
    for counter in connection.introspection.get_sequences(target, table):
        highest = SQL("SELECT setval(%s, max({})) FROM {}").format(Identifier(counter["column"]), name)
        target.execute(highest, [counter["name"]])


def expect_whole(release):
    facts = json.loads((DUMPS / release / "facts.json").read_text("utf-8"))
    settings.ALLOWED_HOSTS.append("testserver")
    api = Caller.__new__(Caller)
    api.client = Client(headers={"Authorization": f"Bearer {facts['token']}"})
    then, now = as_told(facts, api)
    assert now == then, f"{then}\nis now\n{now}"
    assert Document.objects.exists() and not Document.objects.filter(words=0).exists()
    assert Verdict.objects.exists() and not Verdict.objects.filter(ruling={}).exists()
    assert Job.objects.filter(role="tool", task="search").exists() and not Job.objects.filter(task="").exists()
    assert Job.objects.filter(variant=1, stage="critique").exists()

    paused = Query.objects.get(pk=facts["runs"]["paused"])
    assert paused in matching(paused.owner, "trams")
    api("post", f"/queries/{paused.pk}/resume")
    assert not (flaws := flaws_of(work(paused))), flaws
