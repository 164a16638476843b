"""The same Ask, sent twice."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from research.models import Collection, Query
from research.runs import control
from tests.api.conftest import Caller
from tests.documents.conftest import file
from tests.driving import QUESTION, work

ASKED = {"question": QUESTION, "depth": "quick", "questions": 1, "words": 300}
pytestmark = pytest.mark.usefixtures("standins")


def test_the_form_leads_to_the_same_run_and_keeps_its_files_once(signed_in):
    first, second = (signed_in.post("/", ASKED | {"attachments": file("a.txt")}).url for _ in range(2))
    assert first == second and Collection.objects.count() == 1
    signed_in.post("/", ASKED | {"attachments": file("a.txt", "Other words.")})
    signed_in.post("/", ASKED | {"attachments": file("a.txt"), "words": 400})
    assert Query.objects.count() == Collection.objects.count() == 3


def test_calls_that_come_together_start_one_run(transactional_db, owner):
    def ask(api):
        try:
            return api("post", "/queries", ASKED)["id"]
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(ask, [Caller(owner) for _ in range(4)])) == {str(Query.objects.get().pk)}


def test_it_is_a_new_run_for_another_person_or_once_the_first_has_ended(owner, outsider):
    api = Caller(owner)
    control.cancel(api("post", "/queries", ASKED)["id"])
    work(Query.objects.get(pk=api("post", "/queries", ASKED)["id"]))
    for caller in (api, Caller(outsider)):
        caller("post", "/queries", ASKED)
    assert Query.objects.count() == 4


def test_a_key_names_one_run_for_good(owner):
    client = Caller(owner).client

    def ask(key):
        return client.post("/api/v1/queries", ASKED, "application/json", headers={"Idempotency-Key": key}).json()["id"]

    first, second = ask("a"), ask("b")
    control.cancel(first)
    assert ask("a") == first != second
