"""Loads a run for the method, lets it advance, and stores what changed. The caller holds the query's lock."""

import logging

from django.db import transaction

from research.connections import DATABASE_DOWN
from research.engine import caps
from research.engine.broker import nudge
from research.engine.status import save_progress, set_status
from research.method import loop
from research.method.jobs import Jobs, Outcome, flow_of
from research.method.options import COMPONENTS, Options
from research.method.state import Run, RunFailed
from research.models import Job, Pass, Query, Status
from research.reports.findings import findings_of
from research.reports.history import add_revision
from research.text.messages import Message, joined

log = logging.getLogger(__name__)
WITHOUT_MODEL = ("search", "reread")
_UNFINISHED = (Job.State.READY, Job.State.RUNNING)


def advance(research_pass: Pass, ended: Job | None = None) -> None:
    """Given the job that just `ended`, flows that still wait for others need no replay."""
    if research_pass.status != Status.RUNNING:
        return
    busy = set(research_pass.jobs.filter(state__in=_UNFINISHED).values_list("flow", flat=True)) if ended else set()
    if ended and ended.flow in busy and not _may_lead_on_alone(research_pass.options, ended):
        return
    try:
        with transaction.atomic():
            _advance(research_pass, busy - {ended.flow} if ended else busy)
    except DATABASE_DOWN:
        raise
    except Exception as error:  # left to propagate, it would undo the job's result and have it paid for again
        log.exception("run=%s could not advance", research_pass.query_id)
        research_pass.query.refresh_from_db()
        cause = Message(
            "run_error",
            "Redraft met an error of its own (%(kind)s); the server's log has the details.",
            kind=type(error).__name__,
        )
        set_status(research_pass, Status.FAILED, cause)


def _may_lead_on_alone(options: Options, job: Job) -> bool:
    """Only a variant's rounds of critique and revision go on while the other jobs of its flow are unfinished."""
    component = "report" if job.task == "short" else job.task
    return component in COMPONENTS and getattr(options, component).rounds > 0


def _advance(research_pass: Pass, busy: set[str]) -> None:
    run = load_run(research_pass)
    had_plan, had_findings = bool(run.plan), len(run.findings)
    jobs = Jobs(lambda flow: _outcomes(research_pass, flow), busy)
    failure = ""
    try:
        loop.advance(run, jobs)
    except RunFailed as error:
        failure = str(error)

    query = research_pass.query
    if run.plan and not had_plan:
        query.plans.create(sections=[item.model_dump() for item in run.plan])
    for finding in run.findings[had_findings:]:
        query.qa_pairs.create(**finding.model_dump(mode="json"))
    Job.objects.bulk_create(
        Job(
            research_pass=research_pass,
            flow=flow_of(key),
            key=key,
            task=task,
            inputs=inputs,
            uses_model=task not in WITHOUT_MODEL,
        )
        for key, task, inputs in jobs.ready
    )
    save_progress(research_pass)
    for revision in run.revisions:
        add_revision(query, revision.draft, revision.kind, findings=revision.findings, losses=revision.losses)
    nudge(len(jobs.ready))
    _conclude(research_pass, run, failure)


def _conclude(research_pass: Pass, run: Run, failure: str) -> None:
    if failure:
        set_status(research_pass, Status.FAILED, failure)
    elif run.progress.awaiting_review:
        set_status(research_pass, Status.WAITING)
    elif run.outcome:
        if run.answer:
            Query.objects.filter(pk=research_pass.query_id).update(answer=run.answer)
        set_status(research_pass, run.outcome, _why_no_evidence(run) if run.outcome == "no_evidence" else "")


def _why_no_evidence(run: Run) -> str:
    if run.options.short and run.facts:
        return Message("not_settled", "Not found: the sources that were read do not settle the question.")
    if run.progress.ending == "budget":
        return Message(
            "cap_before_evidence", "The run reached its cap before it found any evidence. Ask again with a higher cap."
        )
    advice = Message(
        "no_evidence",
        "No evidence was found, so there is no report. Reword the question, or add documents that cover it.",
    )
    return joined(advice, *run.progress.troubles)


def load_run(research_pass: Pass) -> Run:
    query = research_pass.query
    marked = list(query.sources.exclude(excluded=False, stale_quotes=[]).values_list("pk", "excluded", "stale_quotes"))
    run = Run(
        options=research_pass.options,
        progress=research_pass.progress,
        request=query.question,
        plan=query.current_plan,
        findings=findings_of(query),
        given=query.given_facts,
        excluded=frozenset(source_id for source_id, excluded, _ in marked if excluded),
        withdrawn=frozenset(quote for _, _, stale in marked for quote in stale),
        name=f"pass{research_pass.pk}",
        tokens_left=caps.tokens_left(research_pass),
    )
    if query.latest:
        run.draft = query.latest.draft
    if caps.time_is_short(research_pass) and not run.progress.ending:
        run.progress.ending = "budget"
    return run


def _outcomes(research_pass: Pass, flow: str) -> dict[str, Outcome]:
    rows = research_pass.jobs.filter(flow=flow).values_list("key", "state", "result", "error")
    return {
        key: Outcome(state not in _UNFINISHED, result, error if state == Job.State.FAILED else "")
        for key, state, result, error in rows
    }
