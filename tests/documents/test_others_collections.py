"""Knowing a collection's id does not let anyone research in it."""

import pytest

from research.models import Query
from tests.api.conftest import Caller
from tests.driving import QUESTION
from tests.teams.cast import client_of


def by_form(user, collection):
    client_of(user).post("/", {"question": QUESTION, "collections": [collection.pk]})


def by_api(user, collection):
    Caller(user).send("post", "/queries", {"question": QUESTION, "collections": [str(collection.pk)]})


@pytest.mark.parametrize("ask", [by_form, by_api])
def test_only_those_who_may_use_a_collection_start_a_run_on_it(collection, owner, outsider, ask):
    ask(outsider, collection)
    ask(owner, collection)
    assert list(Query.objects.values_list("owner", "collections")) == [(owner.pk, collection.pk)]
