"""Counts the database queries and the CPU time of one `standard` run's jobs, done in one thread with no reader.

python -m benchmarks.speed_jobs [--detail] [--profile FILE]
"""

import argparse
import cProfile
import re
import tempfile
import time
from collections import Counter
from contextlib import closing, nullcontext
from pathlib import Path

from benchmarks.speed_run import QUESTION
from tests.processes import ROOT, Site
from tests.standins.server import StandIns

_STATEMENT = re.compile(r'(SELECT|INSERT|UPDATE|DELETE)\b.*?\b(?:(?<=UPDATE)|FROM|INTO) "research_(\w+)"', re.S)


def count(detail, profile):
    """Runs inside the installation. Statements that only begin or end a transaction are no queries."""
    from django.db import connection

    from research.engine.execution import work_once
    from research.models import Job, User
    from tests.driving import begin

    def note(execute, sql, *rest):
        if found := _STATEMENT.match(sql):
            queries[" ".join(found.groups())] += 1
        return execute(sql, *rest)

    def run(**options):
        query = begin(owner, QUESTION, **options)
        while work_once():
            pass
        query.refresh_from_db()
        assert query.status == "complete", f"The run ended as {query.status}."
        return Job.objects.filter(research_pass__query=query).count()

    owner, queries = User.objects.create_user("owner@example.com"), Counter()
    run(questions=1)  # for what loads late
    with connection.execute_wrapper(note), cProfile.Profile() if profile else nullcontext() as profiler:
        before = time.process_time()
        jobs = run(depth="standard", questions=20, words=2000, reading=12_000)
        seconds = time.process_time() - before
    if profile:
        profiler.dump_stats(profile)
    print(f"{jobs} jobs, {queries.total():,} queries, {queries.total() / jobs:.1f} a job; CPU {seconds:.1f} s")
    for statement, times in queries.most_common() if detail else ():
        print(f"  {statement:<30}{times:>6}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--detail", action="store_true", help="also show the queries by table")
    parser.add_argument("--profile", metavar="FILE", help="save cProfile's statistics there")
    given = parser.parse_args()
    profile = given.profile and str(Path(given.profile).resolve())
    with (
        tempfile.TemporaryDirectory() as folder,
        StandIns(speed=1000) as standins,
        closing(Site(Path(folder), standins)) as site,
    ):
        site.environment["PYTHONPATH"] = str(ROOT)
        print(site.script(f"from benchmarks.speed_jobs import count\ncount({given.detail}, {profile!r})"))


if __name__ == "__main__":
    main()
