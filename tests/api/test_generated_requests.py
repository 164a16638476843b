"""schemathesis, in this process. No worker runs, so nothing that it makes up is ever fetched or sent to a model."""

import os
from contextlib import contextmanager

import pytest
import schemathesis
from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections, transaction
from hypothesis import HealthCheck, given, seed, settings, strategies
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

from research.runs.steering import conversation
from research.teams.comments import add_comment
from tests.driving import begin, work

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "6"))
CHECKS = [not_a_server_error, status_code_conformance, response_schema_conformance]


@pytest.fixture
def schema(db):
    """As under Django's own test client, a request must not close the test's connection."""
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield schemathesis.openapi.from_wsgi("/api/v1/openapi.json", get_wsgi_application())
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


@pytest.fixture
def real_ids(finished, owner):
    """Made-up ids alone would get no further than a 404."""
    entry = conversation.revise(finished.pk, "Make it a list", owner).number
    finished = work(finished)
    section = [section for section in finished.report.draft.sections if section.blocks][-1]
    block, sentence = section.blocks[0], section.claims[0]
    runs = [finished, work(begin(owner, review_plan=True)), begin(owner)]
    collection = owner.collections.create(name="Papers")
    return {
        "collection_id": [str(collection.pk)],
        "upload_id": [collection.uploads.create(name="notes.md", size=1, state="ready").pk],
        "query_id": [str(query.pk) for query in runs],
        "webhook_id": [str(owner.webhooks.create(url="https://hooks.example/", events=[]).pk)],
        "entry": [entry],
        "section_id": [section.id],
        "block_id": [block.id],
        "sentence_id": [sentence.id],
        "source_id": [finished.sources.first().pk],
        "comment_id": [add_comment(finished.report, sentence.id, owner, "Why?").pk],
        **dict.fromkeys(("number", "revision", "old", "new", "change"), (finished.report.number, 1, 2)),
    }


@contextmanager
def rolled_back():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def statuses_of(operation, token, real_ids):
    statuses = set()

    @seed(1)
    @settings(max_examples=EXAMPLES, deadline=None, database=None, suppress_health_check=list(HealthCheck))
    @given(strategies.one_of([operation.as_strategy(mode) for mode in GenerationMode]), strategies.randoms())
    def send(case, rng):
        for part in (case.path_parameters, case.query, case.body):
            for name in sorted(real_ids.keys() & part.keys()) if isinstance(part, dict) else ():
                if name in ("query_id", "collection_id") or rng.random() < 0.8:
                    part[name] = rng.choice(real_ids[name])
        with rolled_back():
            reply = case.call_and_validate(headers={"Authorization": f"Bearer {token}"}, checks=CHECKS)
        statuses.add(reply.status_code)

    send()
    return statuses


def test_no_request_gets_a_server_error_or_an_undocumented_answer(api, schema, real_ids):
    operations = [found.ok() for found in schema.get_all_operations()]
    statuses = {operation.label: statuses_of(operation, api.token, real_ids) for operation in operations}
    succeeded = [label for label, seen in statuses.items() if min(seen) < 300]
    assert len(succeeded) > len(operations) * 0.7, statuses
