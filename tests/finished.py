"""For tests that only need a finished report: a module researches it once, and its later tests get the same rows."""

import pytest
from django.db import connection, transaction

from research.models import Query
from tests.driving import research
from tests.standins.server import StandIns


def _rows():
    tables = connection.introspection.django_table_names()
    with connection.cursor() as cursor:
        return [(table, row) for table in tables for row in cursor.execute(f"SELECT * FROM {table}").fetchall()]


def _restore(rows):
    with transaction.atomic(), connection.cursor() as cursor:
        for table, row in rows:
            cursor.execute(f"INSERT OR REPLACE INTO {table} VALUES ({', '.join(['%s'] * len(row))})", row)


@pytest.fixture(scope="module")
def finished_rows():
    return {}


@pytest.fixture(scope="module")
def lasting_standins():
    """The rows hold their address."""
    with StandIns() as server:
        yield server


@pytest.fixture
def researched(standins, finished_rows):
    """As `research`, for a test's first run, on the web, with the stand-ins as they come. Their logs stay empty."""

    def researched(owner, **options):
        assert not Query.objects.exists() and not standins.model.script
        key = (owner.pk, *options.items())
        if key in finished_rows:
            _restore(finished_rows[key])
        else:
            before = set(_rows())
            research(owner, **options)
            finished_rows[key] = [row for row in _rows() if row not in before]
            standins.reset(standins.model.speed)
        return Query.objects.get()

    return researched
