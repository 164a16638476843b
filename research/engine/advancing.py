"""Loads a run for the method, lets it advance, and stores what changed. The caller holds the query's lock."""

import logging

from django.db import transaction

from research.connections import DATABASE_DOWN
from research.engine import caps, exchanges
from research.engine.broker import nudge
from research.engine.calling import ConfiguredModel
from research.engine.confining import confine
from research.engine.status import save_progress, set_status
from research.engine.tool_tasks import TOOL_TASKS
from research.engine.versions import take_over
from research.method import current_version, loop
from research.method.jobs import Jobs, JobSpec, Outcome, flow_of
from research.method.state import Run, RunFailed, Wish
from research.method.step import step_named
from research.method.wishes import DOCUMENTS_DELETED
from research.models import Job, Pass, Query, Status
from research.models.queries import FINISHED
from research.reports.findings import findings_of
from research.reports.history import add_revision
from research.reports.search_text import update_search_text
from research.text.messages import Message, joined

log = logging.getLogger(__name__)
_UNFINISHED = (Job.State.READY, Job.State.RUNNING)


def advance(research_pass: Pass, ended: Job | None = None) -> None:
    """Given the job that just `ended`, flows that still wait for others need no replay."""
    if research_pass.status != Status.RUNNING:
        return
    if research_pass.method != current_version():
        take_over(research_pass)
    busy = set(research_pass.jobs.filter(state__in=_UNFINISHED).values_list("flow", flat=True)) if ended else set()
    if ended and ended.flow in busy and not ended.leads_on:
        return
    try:
        with transaction.atomic():
            _advance(research_pass, busy - {ended.flow} if ended else busy)
    except DATABASE_DOWN:
        raise
    except Exception as error:  # left to propagate, it would undo the job's result and have it paid for again
        log.exception("run=%s could not advance", research_pass.query_id)
        research_pass.query.refresh_from_db()
        set_status(research_pass, Status.FAILED, own_error(error))


def own_error(error: Exception) -> str:
    return Message(
        "run_error",
        "Redraft met an error of its own (%(kind)s); the server's log has the details.",
        kind=type(error).__name__,
    )


def _advance(research_pass: Pass, busy: set[str]) -> None:
    run = load_run(research_pass)
    had_plan, had_findings = run.plan, len(run.findings)
    jobs = Jobs(lambda flow: _outcomes(research_pass, flow), busy)
    failure = ""
    try:
        loop.advance(run, jobs)
    except RunFailed as error:
        failure = str(error)

    query = research_pass.query
    if run.wishes:
        research_pass.wishes.all().delete()
    if run.abandoned:
        research_pass.jobs.filter(state=Job.State.READY, flow__in=run.abandoned).delete()
    if run.plan != had_plan:
        query.plans.create(sections=[item.model_dump() for item in run.plan])
    if run.title != query.planned_title:
        query.planned_title = run.title
        query.save(update_fields=["planned_title"])
        update_search_text(query)
    for finding in run.findings[had_findings:]:
        query.qa_pairs.create(**finding.model_dump(mode="json"))
    Job.objects.bulk_create(_row(research_pass, spec) for spec in jobs.ready)
    save_progress(research_pass)
    for revision in run.revisions:
        add_revision(
            query, revision.draft, revision.kind, findings=revision.findings, losses=revision.losses, note=revision.note
        )
    if run.response:
        exchanges.store(research_pass, run.response)
    nudge(len(jobs.ready))
    _conclude(research_pass, run, failure)


def _row(research_pass: Pass, spec: JobSpec) -> Job:
    return Job(
        research_pass=research_pass,
        flow=flow_of(spec.key),
        key=spec.key,
        task=spec.task,
        inputs=spec.inputs,
        role=Job.Role.TOOL if spec.task in TOOL_TASKS else step_named(spec.task).role,
        variant=spec.inputs.get("variant"),
        stage=spec.inputs.get("stage", ""),
        leads_on=spec.inputs.get("has_rounds", False),
    )


def _conclude(research_pass: Pass, run: Run, failure: str) -> None:
    if failure:
        set_status(research_pass, Status.FAILED, failure)
    elif run.progress.awaiting_review:
        set_status(research_pass, Status.WAITING)
    elif run.outcome:
        if (run.progress.answer or run.progress.reasoning is not None) and run.outcome in FINISHED:
            Query.objects.filter(pk=research_pass.query_id).update(answer=run.progress.answer)
        why = _why_no_evidence(run) if run.outcome == "no_evidence" else ""
        set_status(research_pass, run.outcome, DOCUMENTS_DELETED if DOCUMENTS_DELETED in run.progress.troubles else why)


def _why_no_evidence(run: Run) -> str:
    if run.options.short and run.facts:
        return Message("not_settled", "Not found: the sources that were read do not settle the question.")
    if run.progress.ending == "budget":
        return Message(
            "cap_before_evidence", "The run reached its cap before it found any evidence. Ask again with a higher cap."
        )
    if run.progress.ending == "asked" and not run.facts:
        finished = Message(
            "finished_before_evidence",
            "The run was told to finish before it had found any evidence, so there is no report. "
            "Ask again, and let it answer a few questions.",
        )
        return joined(finished, *run.progress.troubles)
    if run.facts:
        unwritten = Message(
            "nothing_borne_out",
            "Evidence was found, but no sentence that cites it was written, so there is no report. "
            "Ask again, or choose another model.",
        )
        return joined(unwritten, *run.progress.troubles)
    if run.progress.dead_end:
        nothing = Message("nothing_to_read", "No evidence was found, as there was nothing to read.")
        return joined(nothing, run.progress.dead_end, *run.progress.troubles)
    advice = Message(
        "no_evidence",
        "No evidence was found, so there is no report. Reword the question, or add documents that cover it.",
    )
    return joined(advice, *run.progress.troubles)


def load_run(research_pass: Pass) -> Run:
    query = research_pass.query
    marked = list(query.sources.exclude(excluded=False, stale_quotes=[]).values_list("pk", "excluded", "stale_quotes"))
    findings = findings_of(query)
    moved = {quote.was for finding in findings for fact in finding.facts for quote in fact.quotes if quote.was}
    run = Run(
        options=research_pass.options,
        progress=research_pass.progress,
        request=query.question,
        instructions=research_pass.instructions,
        title=query.planned_title,
        plan=query.current_plan,
        findings=findings,
        given=query.given_facts,
        excluded=frozenset(source_id for source_id, excluded, _ in marked if excluded),
        withdrawn=frozenset(quote for _, _, stale in marked for quote in stale) | moved,
        wishes=[Wish.model_validate(wish) for wish in research_pass.wishes.values("kind", "ids")],
        order=exchanges.order_of(research_pass),
        window=ConfiguredModel().window(routine=True),
        name=f"pass{research_pass.pk}v{research_pass.method}",  # each version numbers its turns from 1
        tokens_left=caps.tokens_left(research_pass),
    )
    if query.latest:
        run.draft = query.latest.draft
    if research_pass.closed:
        confine(run, research_pass)
    if caps.time_is_short(research_pass) and not run.progress.ending:
        run.wishes.append(Wish(kind="cap"))
    return run


def _outcomes(research_pass: Pass, flow: str) -> dict[str, Outcome]:
    rows = research_pass.jobs.filter(flow=flow, method=research_pass.method).values_list(
        "key", "state", "result", "error"
    )
    return {
        key: Outcome(state not in _UNFINISHED, result, error if state == Job.State.FAILED else "")
        for key, state, result, error in rows
    }
