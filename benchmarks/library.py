"""Times the library with 10 and with 10,000 reports: python -m benchmarks.library [--reports N] [--postgres]

The reports are made up: 1,500 words each, drawn by Zipf's law from 30,000, and every tenth in Han characters.
"""

import argparse
import os
import random
import statistics
import time
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import accumulate, islice
from tempfile import TemporaryDirectory
from typing import Any

import django

REPEATS = 7
WORDS, SENTENCE_WORDS = 1500, 20
CHANCE = random.Random(1)
LATIN = ["".join(CHANCE.choices("etaoinshrdlucmfwyp", k=CHANCE.randint(3, 10))) for _ in range(30_000)]
HAN = ["".join(chr(0x4E00 + CHANCE.randrange(2000)) for _ in range(2)) for _ in range(30_000)]
ZIPF = list(accumulate(1 / rank for rank in range(1, 30_001)))
VIEWS = {
    "first page": {},
    "last page": {"page": 10**6},
    "finished, one team's": {"shelf": "finished", "sharing": "team-1"},
    "search, a word in every report": {"q": LATIN[0]},
    "search, five common words": {"q": " ".join(LATIN[:5])},
    "search, a rarer word": {"q": LATIN[300]},
    "search, Chinese": {"q": HAN[0] + HAN[1]},
    "search, no match": {"q": "zzzz"},
}


def sentences(number: int, words: int) -> list[str]:
    vocabulary, space = (HAN, "") if number % 10 == 0 else (LATIN, " ")
    drawn = CHANCE.choices(vocabulary, cum_weights=ZIPF, k=words)
    return [space.join(drawn[start : start + SENTENCE_WORDS]) + "." for start in range(0, words, SENTENCE_WORDS)]


def rows_of(number: int, owner: Any, team: Any) -> Iterator[Any]:
    from research.method.options import choose_options
    from research.models import DraftRevision, Pass, Query, SearchText, Share
    from research.reports.search_text import stored_terms

    (question,), body = sentences(number, 12), sentences(number, WORDS)
    block = {"id": "b", "kind": "paragraph", "sentences": [{"id": f"s{i}", "text": t} for i, t in enumerate(body)]}
    content = {"sections": [{"id": "one", "title": "Findings", "blocks": [block]}]}
    query = Query(owner=owner, question=question, status="complete", latest_id=number, report_id=number)
    yield query
    yield DraftRevision(pk=number, query=query, number=1, content=content, states="s" * len(body))
    yield Pass(query=query, status="complete", options_data=choose_options("standard").model_dump(mode="json"))
    yield SearchText(query=query, terms=stored_terms(question, " ".join(body)))
    yield Share(query=query, team=team)


def fill(numbers: range, owners: list[Any], team: Any) -> None:
    """Half are the reader's own, and all are shared with the reader's team."""
    from django.db import connection, transaction

    reports = (list(rows_of(number, owners[number % 2], team)) for number in numbers)
    while batch := list(islice(reports, 200)):
        with transaction.atomic():
            for rows in zip(*batch, strict=True):
                type(rows[0]).objects.bulk_create(rows)
    if connection.vendor == "postgresql":
        connection.cursor().execute("VACUUM ANALYZE")  # as autovacuum would have by then


def time_views(client: Any) -> None:
    from django.db import connection
    from django.test.utils import CaptureQueriesContext

    for name, filters in VIEWS.items():
        with CaptureQueriesContext(connection) as made:
            assert client.get("/", filters).status_code == 200
        count, walls, cpus = len(made), [], []
        for _ in range(REPEATS):
            wall, cpu = time.perf_counter(), time.process_time()
            client.get("/", filters)
            walls.append(1000 * (time.perf_counter() - wall))
            cpus.append(1000 * (time.process_time() - cpu))
        print(f"  {name:32} {count} queries, {statistics.median(walls):4.0f} ms ({statistics.median(cpus):.0f} CPU)")


def measure(reports: int) -> None:
    from django.test import Client

    from research.library.deleting import delete, erase
    from research.management.base import prepare_database
    from research.models import Query, Team, User

    prepare_database()
    owners = [User.objects.create_user(f"{name}@example.com") for name in ("owner", "editor")]
    team = Team.objects.create(name="Platform")
    for user in owners:
        team.memberships.create(user=user, role="editor")
    client = Client(SERVER_NAME="localhost")
    client.force_login(owners[0])
    client.get("/")
    for numbers in (range(1, 11), range(11, reports + 1)):
        fill(numbers, owners, team)
        print(f"{Query.objects.count():,} reports, median of {REPEATS}:")
        time_views(client)
    doomed, started = Query.objects.earliest("created").pk, time.perf_counter()
    delete(doomed)
    erase(doomed)
    print(f"Removing one report for good: {time.perf_counter() - started:.1f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reports", type=int, default=10_000)
    parser.add_argument("--postgres", action="store_true", help="start a PostgreSQL of its own, in place of SQLite")
    given = parser.parse_args()
    with ExitStack() as stack:
        folder = stack.enter_context(TemporaryDirectory())
        os.environ.update(REDRAFT_DATA_DIR=folder, DATABASE_URL="", REDIS_URL="")
        os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
        if given.postgres:
            from tests.processes import Postgres

            postgres = Postgres()
            stack.callback(postgres.remove)
            os.environ["DATABASE_URL"] = postgres.url
        django.setup()
        measure(given.reports)


if __name__ == "__main__":
    main()
