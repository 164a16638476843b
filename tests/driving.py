"""Drives runs in the test's own thread, through the same code that Celery's task calls."""

from django.utils import timezone

from research.engine.execution import work_once
from research.method.options import choose_options
from research.models import Job, Query, Status
from research.runs.starting import Sourcing, start_research

QUESTION = "Should our city adopt heat pumps?"
TITLE = "A review of adopt heat pumps"  # the stand-in's for it
SMALL = {"questions": 2, "words": 500, "reading": 2400}


def begin(owner=None, question=QUESTION, depth="quick", sourcing=None, limits=None, options=None, **overrides):
    options = options or choose_options(depth, **(SMALL | overrides))
    return start_research(owner, question, options, sourcing or Sourcing(), limits)


def work(query, until=lambda query: False):
    """Works until nothing is left or `until` holds, skipping any back-off. Gives the query as it then stands."""
    for _ in range(5000):
        query = Query.objects.get(pk=query.pk)
        if until(query):
            return query
        waiting = Job.objects.filter(state=Job.State.READY, research_pass__status=Status.RUNNING)
        if not work_once() and not waiting.update(run_after=timezone.now()):
            return Query.objects.get(pk=query.pk)
    raise AssertionError("The run never ended.")


def research(*args, **kwargs):
    return work(begin(*args, **kwargs))
