from io import StringIO

import pytest
from django.core.management import call_command

from tests.teams.cast import client_of, new_user


@pytest.fixture
def admin(db):
    return new_user("admin", is_admin=True)


@pytest.fixture
def as_admin(admin):
    return client_of(admin)


@pytest.fixture
def redraft(db, monkeypatch):
    monkeypatch.setattr("research.management.base.prepare_database", lambda: None)

    def run(*arguments):
        call_command(*map(str, arguments), stdout=(out := StringIO()), stderr=StringIO())
        return out.getvalue()

    return run
