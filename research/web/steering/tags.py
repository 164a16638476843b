from typing import NamedTuple

from django import template

from research.models import Pass, Query, Source
from research.models.queries import FINISHED
from research.reports.citations import Citations
from research.runs.steering.passes import researching_pass
from research.web.live.doubtful import count_to_review

register = template.Library()
register.filter("researching", researching_pass)
register.filter("to_review", count_to_review)


class Refreshed(NamedTuple):
    old: int
    new: int
    dead: list[Source]
    is_whole: bool  # every source was read, and every search made

    @property
    def changed(self) -> bool:
        return self.old != self.new


@register.simple_tag
def last_refresh(query: Query) -> Refreshed | None:
    """What the latest pass found, if it was a refresh and has finished."""
    current = query.current_pass
    if current.kind != Pass.Kind.REFRESH or current.status not in FINISHED or not query.report:
        return None
    own = query.revisions.filter(number__gt=current.base_revision, author=None).values_list("number", flat=True)
    dead = Citations(query, query.report.draft).unchecked
    is_whole = current.progress.is_whole and not dead
    return Refreshed(current.base_revision, own.last() or current.base_revision, dead, is_whole)
