"""`make dump`: this version's data folder, with the database as plain SQL that only migrations can bring forward."""

import json
import os
import shutil
import sqlite3
import tomllib
from contextlib import closing
from pathlib import Path

import django
import pytest
from django.conf import global_settings, settings

ROOT = Path(__file__).parents[2]
DUMPS = Path(__file__).parent / "dumps"
PRESENT = DUMPS / tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]


def slow_while_present():
    """The dumps, for a test that in this version's dump would only try again what the tests of that feature do."""
    return [
        pytest.param(dump, id=dump.name, marks=[pytest.mark.slow] * (dump == PRESENT))
        for dump in sorted(DUMPS.iterdir())
    ]


def as_sql(database):
    """Not `iterdump`, whose full-text tables don't load. Their triggers fill them again as the rows go in."""
    objects = database.execute("SELECT type, name, sql FROM sqlite_master WHERE sql IS NOT NULL").fetchall()
    virtual = [name for _, name, sql in objects if sql.startswith("CREATE VIRTUAL")]
    implied = ("sqlite_", *(f"{name}_" for name in virtual))
    tables = [name for kind, name, _ in objects if kind == "table" and not name.startswith(implied)]
    yield "BEGIN;"
    yield from (f"{sql};" for _, name, sql in objects if name in tables)
    yield from (f"{sql};" for kind, _, sql in objects if kind != "table")
    for table in (table for table in tables if table not in virtual):
        values = ", ".join(f'quote("{column[1]}")' for column in database.execute(f'PRAGMA table_info("{table}")'))
        for row in database.execute(f'SELECT {values} FROM "{table}"'):
            yield f'INSERT INTO "{table}" VALUES ({", ".join(row)});'
    yield "COMMIT;"


def unpack(dump, data_folder):
    """Gives the database's file."""
    shutil.copytree(dump / "files", data_folder)
    with closing(sqlite3.connect(data_folder / "redraft.sqlite3")) as database:
        database.executescript((dump / "database.sql").read_text("utf-8"))
    return data_folder / "redraft.sqlite3"


def write_dump(folder):
    from research.management.base import prepare_database
    from research.operations.backup.writing import write_backup
    from tests.release.furnishing import furnish

    prepare_database()
    facts = furnish()
    shutil.rmtree(folder, ignore_errors=True)
    for part in ("uploads", "indexes", "originals"):
        locks = shutil.ignore_patterns("*.updating", "*.lock", "*-shm")
        shutil.copytree(settings.DATA_DIR / part, folder / "files" / part, ignore=locks)
    with closing(sqlite3.connect(settings.DATA_DIR / "redraft.sqlite3")) as database:
        (folder / "database.sql").write_text("\n".join(as_sql(database)) + "\n", "utf-8")
    write_backup(folder / "backup.zip")
    (folder / "facts.json").write_text(json.dumps(facts, indent=1, ensure_ascii=False) + "\n", "utf-8")


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    settings.PASSWORD_HASHERS = global_settings.PASSWORD_HASHERS  # as the product has them
    settings.ALLOWED_HOSTS.append("testserver")
    django.setup()
    write_dump(PRESENT)
    print(f"Wrote {PRESENT.relative_to(ROOT)}")
