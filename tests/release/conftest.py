import json
import shutil
from contextlib import contextmanager
from functools import cache

import pytest
from django.db import connection
from django.test import Client, override_settings

from research.management.base import prepare_database
from tests.api.conftest import Caller
from tests.release.dumping import DUMPS, unpack


@contextmanager
def opened(data_folder, blocker):
    """Puts the folder's database in the place of the tests' own."""
    usual = connection.settings_dict["NAME"]
    with blocker.unblock():
        connection.close()
        connection.settings_dict["NAME"] = data_folder / "redraft.sqlite3"
        try:
            yield
        finally:
            connection.close()
            connection.settings_dict["NAME"] = usual


@pytest.fixture(scope="session")
def upgraded(tmp_path_factory, django_db_blocker):
    """Gives a dump's data folder, once started as every command does. Migrating takes seconds."""

    @cache
    def upgraded(dump):
        unpack(dump, folder := tmp_path_factory.mktemp("upgraded") / "data")
        with override_settings(DATA_DIR=folder), opened(folder, django_db_blocker):
            prepare_database()
        return folder

    return upgraded


@pytest.fixture(params=sorted(DUMPS.iterdir()), ids=lambda dump: dump.name)
def facts(request, upgraded, tmp_path, settings, django_db_blocker):
    settings.DATA_DIR = shutil.copytree(upgraded(request.param), tmp_path / "data")
    with opened(settings.DATA_DIR, django_db_blocker):
        yield json.loads((request.param / "facts.json").read_text("utf-8"))


@pytest.fixture
def api(facts):
    """With the token that the old version issued."""
    caller = Caller.__new__(Caller)
    caller.client = Client(headers={"Authorization": f"Bearer {facts['token']}"})
    return caller
