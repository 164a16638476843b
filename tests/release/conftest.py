import json

import pytest
from django.db import connection
from django.test import Client

from research.management.base import prepare_database
from tests.api.conftest import Caller
from tests.release.dumping import DUMPS, unpack


@pytest.fixture(params=sorted(DUMPS.iterdir()), ids=lambda dump: dump.name)
def facts(request, tmp_path, settings, django_db_blocker):
    """Puts the dump in the place of the tests' database, and starts as every command does."""
    settings.DATA_DIR, usual = tmp_path / "data", connection.settings_dict["NAME"]
    with django_db_blocker.unblock():
        connection.close()
        connection.settings_dict["NAME"] = unpack(request.param, settings.DATA_DIR)
        try:
            prepare_database()
            yield json.loads((request.param / "facts.json").read_text("utf-8"))
        finally:
            connection.close()
            connection.settings_dict["NAME"] = usual


@pytest.fixture
def api(facts):
    """With the token that the old version issued."""
    caller = Caller.__new__(Caller)
    caller.client = Client(headers={"Authorization": f"Bearer {facts['token']}"})
    return caller
