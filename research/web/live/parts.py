"""The parts of the report page that change while it is open, and what they show."""

from collections import Counter
from functools import cached_property
from hashlib import sha256
from typing import Any

from django.core.cache import cache
from django.template.loader import render_to_string
from django.utils import translation

from research.access import Access
from research.engine.forecast import Forecast, forecast
from research.method.state import PlanItem
from research.models import DraftRevision, Instruction, Job, Status
from research.models.drafts import STATE_LETTERS
from research.web.live.activity import Task, open_tasks
from research.web.live.sheet import Sheet

# Each template's root element has an id and hx-swap-oob="morph". None may show anything of one person's own.
PARTS = (
    "report/tabs.html",
    "report/progress.html",
    "report/share.html",
    "report/usage.html",
    "report/plan.html",
    "report/revisions.html",
    "report/draft.html",
    "report/activity.html",
    "steering/bar.html",
    "conversation/panel.html",
    "comments/panel.html",
)
_CHART_WIDTH, _CHART_HEIGHT = 130, 33
_CACHE_SECONDS = 5


def render_parts(access: Access) -> dict[str, str]:
    """Rendered once for all the watchers who share their rights and a language."""
    rights = f"{access.role}:{sha256(repr(sorted(access.closed)).encode()).hexdigest()}"
    key = f"parts:{access.query.pk}:{access.query.version}:{rights}:{translation.get_language()}"
    if (parts := cache.get(key)) is None:
        context = Live(access).context
        parts = {name: _render(name, context) for name in PARTS}
        cache.set(key, parts, _CACHE_SECONDS)
    return parts


def _render(name: str, context: dict[str, Any]) -> str:
    """The list of revisions grows with the run, so it is drawn again only when it has changed."""
    if name != "report/revisions.html":
        return render_to_string(name, context)
    query, shown = context["query"], context["revision"]
    entries = f"{query.latest_id}:{shown and shown.pk}:{query.instructions.count()}"
    key = f"revisions:{query.pk}:{entries}:{context['access'].role}:{translation.get_language()}"
    return str(cache.get_or_set(key, lambda: render_to_string(name, context), _CACHE_SECONDS))


class Live:
    def __init__(self, access: Access, pinned: DraftRevision | None = None) -> None:
        self.access = access
        self.query = query = access.query
        self.pinned = pinned
        self.research_pass = query.current_pass
        self.revision = pinned or query.shown_revision
        self.sheet = Sheet(query, self.revision, is_live=not pinned)

    @property
    def context(self) -> dict[str, Any]:
        rows = {"query": self.query, "run": self.research_pass, "revision": self.revision}
        return {"live": self, "access": self.access, "sheet": self.sheet, **rows}

    @property
    def approved_title(self) -> str:
        """For the page of an approved revision. The live page goes by the name in the library."""
        return self.sheet.frame.title if self.pinned and self.sheet.frame.approval else ""

    @property
    def title_hides_question(self) -> bool:
        return self.sheet.frame.title != " ".join(self.query.question.split())

    @cached_property
    def forecast(self) -> Forecast:
        return forecast(self.research_pass)

    @property
    def steps(self) -> list[str]:
        ahead = self.forecast
        now = ahead.in_flight if self.research_pass.status == Status.RUNNING else 0
        return ["done"] * ahead.answered + ["now"] * now + [""] * (ahead.questions - ahead.answered - now)

    @cached_property
    def usage(self) -> dict[str, float]:
        passes = list(self.query.passes.defer("progress_data", "options_data"))
        return {name: sum(getattr(each, name) for each in passes) for name in ("tokens", "cost", "elapsed")}

    @cached_property
    def plan(self) -> list[PlanItem]:
        return self.query.current_plan

    @property
    def plan_rows(self) -> list[dict[str, Any]]:
        progress = self.research_pass.progress
        busy = {each.section_id for each in progress.inquiries} | {
            s.id for turn in progress.turns_open for s in turn.base
        }
        rows = []
        for item in self.plan:
            section = self.revision.draft.section(item.id) if self.revision else None
            states = "".join(STATE_LETTERS[claim.state] for claim in section.claims) if section else ""
            is_busy = item.id in busy and self.research_pass.status == Status.RUNNING and not self.pinned
            is_ahead = self.query.is_under_way and (progress.focus is None or item.id in progress.focus)
            marks = {"states": states, "tally": Counter(states), "is_bare": bool(section and not section.blocks)}
            rows.append({"item": item, "busy": is_busy, "is_ahead": is_ahead, **marks})
        return rows

    @property
    def undrafted(self) -> list[tuple[PlanItem, str | None]]:
        """The planned sections that no revision has yet, each with its text if that is written already."""
        missing = [item for item in self.plan if not (self.revision and self.revision.draft.section(item.id))]
        if self.pinned or not missing or self.research_pass.status not in (Status.RUNNING, Status.PAUSED):
            return []
        written = dict(self.research_pass.jobs.filter(flow="draft", state=Job.State.DONE).values_list("key", "result"))
        return [(item, written.get(f"draft/{item.id}")) for item in missing]

    @cached_property
    def revisions(self) -> list[DraftRevision]:
        return list(self.query.revisions.defer("content", "changed").select_related("author"))

    @property
    def timeline(self) -> list[DraftRevision | Instruction]:
        entries: list[DraftRevision | Instruction] = [
            *self.revisions,
            *self.query.instructions.select_related("author"),
        ]
        return sorted(entries, key=lambda entry: entry.created)[::-1]

    @property
    def chart(self) -> dict[str, Any]:
        """The supported share by revision, in the coordinates of the header's chart."""
        shares = [revision.supported_share for revision in self.revisions]
        ahead = self.forecast.questions - self.forecast.answered + 1 if self.query.is_under_way else 0
        step = _CHART_WIDTH / max(1, len(shares) + ahead - 1)
        points = [(round(1 + i * step), round(2 + _CHART_HEIGHT * (1 - share / 100))) for i, share in enumerate(shares)]
        if not (points and self.revision):
            return {}
        line = " ".join(f"{x},{y}" for x, y in points)
        return {"line": line, "end": points[-1], "shown": points[self.revision.number - 1], "shares": shares}

    @property
    def tasks(self) -> list[Task]:
        return open_tasks(self.research_pass, self.plan) if self.research_pass.status == Status.RUNNING else []
