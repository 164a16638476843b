"""Runs that an earlier release left unfinished, each made from the paused one in its dump."""

from uuid import uuid4

import pytest
from django.utils import timezone

from research.engine import leases
from research.engine.sweeper import sweep
from research.method import current_version
from research.models import Job, Query, Status
from tests.driving import work
from tests.operations.wholeness import flaws_of
from tests.release.dumping import slow_while_present

pytestmark = pytest.mark.parametrize("facts", slow_while_present(), indirect=True)


@pytest.fixture
def query(facts, standins):
    return Query.objects.get(pk=facts["runs"]["paused"])


def leave(query, status, **fields):
    query.passes.update(status=status, **fields)
    Query.objects.filter(pk=query.pk).update(status=status)


def back_to_the_plan(query):
    query.revisions.all().delete()
    query.qa_pairs.all().delete()
    jobs = query.current_pass.jobs
    jobs.exclude(flow="plan").delete()
    tokens = {name: sum(jobs.values_list(name, flat=True)) for name in ("input_tokens", "output_tokens")}
    query.passes.update(progress_data={}, **tokens)


@pytest.mark.parametrize("is_followed", [False, True], ids=["by a worker", "by redraft resume"])
def test_a_running_run_goes_on_by_itself(query, standins, is_followed):
    leave(query, Status.RUNNING, running_since=timezone.now())
    in_flight = query.current_pass.jobs.filter(finished=None)[:1]
    Job.objects.filter(pk__in=in_flight).update(state=Job.State.RUNNING, lease=uuid4(), lease_until=timezone.now())
    leases.holdings.only_pass = query.current_pass.pk if is_followed else None
    answered = query.qa_pairs.get().question
    sweep()
    assert flaws_of(work(query)) == []
    assert query.qa_pairs.get(number=1).question == answered
    assert not standins.model.calls_for("plan") + standins.model.calls_for("draft")


def test_a_plan_that_waited_for_review_is_shown_and_can_be_approved(query, api, client, standins):
    back_to_the_plan(query)
    leave(query, Status.WAITING, progress_data={"awaiting_review": True, "clarify": ["Which city?"]})
    sweep()
    assert work(query).status == Status.WAITING
    client.force_login(query.owner)
    assert "Which city?" in client.get(query.get_absolute_url()).text

    sections = [item.model_dump(include={"id", "title", "goal"}) for item in query.current_plan]
    api("post", f"/queries/{query.pk}/plan", {"sections": sections, "answers": ["Leeds"]})
    assert flaws_of(work(query)) == []
    assert not standins.model.calls_for("plan")
    assert "Leeds" in standins.model.calls_for("question")[0].request.system


def test_a_run_that_failed_in_its_research_resumes(query, api, standins):
    leave(query, Status.FAILED, error="The model refused the key.")
    api("post", f"/queries/{query.pk}/resume")
    assert flaws_of(work(query)) == []
    assert not standins.model.calls_for("plan")


def test_a_run_that_failed_to_plan_resumes(query, api):
    back_to_the_plan(query)
    query.plans.all().delete()
    query.current_pass.jobs.filter(method=current_version()).delete()  # done, so without the inputs for another try
    query.current_pass.jobs.update(state=Job.State.FAILED, result=None, input_tokens=0, output_tokens=0)
    leave(query, Status.FAILED, error="The reply was no plan.", input_tokens=0, output_tokens=0)
    api("post", f"/queries/{query.pk}/resume")
    assert flaws_of(work(query)) == []


def test_a_paused_run_can_be_told_to_finish(query, api, standins):
    api("post", f"/queries/{query.pk}/finish")
    assert work(query).status == Status.COMPLETE
    assert not standins.model.calls_for("question")


def test_no_new_sentence_takes_the_id_of_an_old_one(query, api):
    def sentences(revisions):
        return {claim.id: claim for revision in revisions for claim in revision.draft.claims}

    last = query.latest.number
    gone = sentences(query.revisions.all()).keys() - sentences([query.latest]).keys()
    api("post", f"/queries/{query.pk}/resume")
    later = work(query).revisions.filter(number__gt=last)
    assert not gone & sentences(later).keys()
    assert all(len(sentences([revision])) == len(revision.draft.claims) for revision in later)
