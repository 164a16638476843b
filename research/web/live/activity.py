"""What a run is doing or did: its questions, their look-ups, their variants with critiques, and the pages in hand."""

from dataclasses import dataclass, field
from typing import Any

from django.utils.translation import gettext_lazy as _

from research.method.state import PlanItem
from research.models import Job, Pass, Query, Source

# By a step's name. A writer's own form of a step has that name at its end.
_COMPONENTS = {
    "plan": _("Plan variants"),
    "question": _("Question variants"),
    "answer": _("Answer variants"),
    "report": _("Report variants"),
    "short": _("Final answer variants"),
}
_DOING = {
    "survey": _("Planning"),
    "plan": _("Planning"),
    "draft": _("Drafting from memory"),
    "question": _("Researching"),
    "search": _("Researching"),
    "revise": _("Revising"),
    "outline": _("Settling the outline"),
    "report": _("Writing the report"),
    "editor": _("Reading the whole report"),
    "tighten": _("Making the editor’s changes"),
    "summary": _("Writing the summary"),
    "short": _("Writing the summary"),
    "repair": _("Repairing what failed the check"),
    "reply": _("Answering"),
    "instruction": _("Revising"),
    "check": _("Checking"),
    "reread": _("Reading the sources again"),
}


@dataclass
class Variant:
    letter: str
    text: str = ""
    working: bool = False
    error: str = ""
    critiques: list[dict[str, Any]] = field(default_factory=list)


@dataclass
class Task:
    id: str
    doing: object
    section: str = ""
    question: str = ""
    is_mending: bool = False  # then `question` is a sentence that its source no longer bears out
    searching: bool = False
    checking: bool = False
    lookups: list[dict[str, Any]] = field(default_factory=list)
    variants: dict[object, dict[int, Variant]] = field(default_factory=dict)  # by component
    sources: list[Source] = field(default_factory=list)


def open_tasks(research_pass: Pass, plan: list[PlanItem]) -> list[Task]:
    progress, titles = research_pass.progress, {item.id: item.title for item in plan}
    unfinished = research_pass.jobs.filter(finished=None).values("flow")
    tasks = _tasks(
        research_pass.query,
        list(research_pass.jobs.filter(flow__in=unfinished, method=research_pass.method).defer("inputs")),
    )
    about = {each.key: (titles.get(each.section_id, ""), each.question) for each in progress.inquiries}
    about |= {turn.key: (turn.base[0].title if len(turn.base) == 1 else "", "") for turn in progress.turns_open}
    for (*_pass, flow), task in tasks.items():
        task.section, task.question = about.get(flow, ("", ""))
        task.is_mending = any(each.key == flow and each.mends for each in progress.inquiries)
    return list(tasks.values())


def all_tasks(query: Query) -> list[Task]:
    tasks = _tasks(query, list(Job.objects.filter(research_pass__query=query).defer("inputs")))
    return [task for task in tasks.values() if task.variants or task.sources]


def _tasks(query: Query, jobs: list[Job]) -> dict[tuple[int, int, str], Task]:
    searches = [job for job in jobs if job.task == "search"]
    wanted = {pk for job in searches if job.result for pk in job.result["sources"]}
    sources = query.sources.defer("fingerprint", "page_starts").in_bulk(wanted)
    under_way = Job.objects.filter(pk__in=[job.pk for job in searches if not job.result])
    errands = dict(under_way.values_list("pk", "inputs__lookups"))
    tasks: dict[tuple[int, int, str], Task] = {}
    for job in sorted(jobs, key=lambda job: job.pk):
        key, step = (job.research_pass_id, job.method, job.flow), job.task.rpartition("_")[2]
        task = tasks.setdefault(key, Task("task-{}-{}-{}".format(*key), _DOING.get(step, _("Working"))))
        if step in ("editor", "outline"):
            task.doing = _DOING[step]
        task.checking = step == "check"
        if job.task == "search":
            _note_search(task, job, errands.get(job.pk) or [], sources)
        elif job.variant is not None and step in _COMPONENTS:
            variants = task.variants.setdefault(_COMPONENTS[step], {})
            _note(variants.setdefault(job.variant, Variant(chr(ord("A") + job.variant))), job)
        if step == "question" and job.result and "question" in job.result:
            task.question = job.result["question"]
    return tasks


def _note_search(task: Task, job: Job, asked: list[dict[str, Any]], sources: dict[int, Source]) -> None:
    result = job.result or {"sources": [], "lookups": asked}
    task.searching, task.question = not job.finished, result.get("question", task.question)
    task.lookups += [lookup | {"working": task.searching} for lookup in result.get("lookups", ())]
    task.sources += [sources[pk] for pk in result["sources"] if sources[pk] not in task.sources]


def _note(variant: Variant, job: Job) -> None:
    variant.working = not job.finished
    if job.state == Job.State.FAILED:
        variant.error = job.error
    elif job.result and job.stage == "critique":
        variant.critiques.append(job.result)
    elif job.result:
        variant.text = _gist(job.result)


def _gist(result: Any) -> str:
    if isinstance(result, str):
        return result
    listed = [*(s["title"] for s in result.get("sections", ())), *(f["fact"] for f in result.get("facts", ()))]
    return " · ".join(listed) or result.get("question") or result.get("answer") or ""
