"""The library on the front page: its filters, its search and one page of reports."""

from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from math import ceil
from typing import Any
from urllib.parse import urlencode

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_GET

from research.access import teams_of
from research.library.deleting import UNDO_PERIOD, restorable
from research.library.shelves import count_shelves, matching, shelves
from research.models import Query, Status, Team, User
from research.text.words import printable
from research.web.guards import person, whole_number
from research.web.library.rows import Row, load_rows

PAGE_SIZE = 15
_LONGEST_SEARCH = 300
_UNDO_OFFERED = timedelta(minutes=2)
_SHELF_NAMES = {
    "all": _("All"),
    "progress": _("In progress"),
    "finished": _("Finished"),
    "stopped": _("Stopped"),
    "approved": _("Approved"),
    "starred": _("Starred"),
}
_SHOWN_WHEN_EMPTY = ("all", "progress", "finished", "stopped")
_DEFAULTS = {"q": "", "shelf": "all", "sharing": "", "page": 1}


@dataclass
class Library:
    user: User
    words: str
    shelf: str
    sharing: str
    wanted_page: int
    undo_days = UNDO_PERIOD.days

    @cached_property
    def queries(self) -> Any:
        return matching(self.user, self.words, self.sharing)

    @cached_property
    def counts(self) -> dict[str, int]:
        return count_shelves(self.user, self.queries)

    @property
    def pages(self) -> int:
        return max(1, ceil(self.counts[self.shelf] / PAGE_SIZE))

    @property
    def page(self) -> int:
        return max(1, min(self.wanted_page, self.pages))

    @cached_property
    def rows(self) -> list[Row]:
        ids = self.queries.filter(shelves(self.user)[self.shelf]).values_list("pk", flat=True)
        return load_rows(self.user, list(ids[(self.page - 1) * PAGE_SIZE : self.page * PAGE_SIZE]), self.words)

    @property
    def tabs(self) -> list[tuple[str, object, int, str]]:
        shown = (name for name in _SHELF_NAMES if self.counts[name] or name in (*_SHOWN_WHEN_EMPTY, self.shelf))
        return [(name, _SHELF_NAMES[name], self.counts[name], self.address(shelf=name, page=1)) for name in shown]

    @cached_property
    def teams(self) -> list[tuple[str, Team]]:
        return [(f"team-{team.pk}", team) for team in teams_of(self.user)]

    @cached_property
    def last_deleted(self) -> Query | None:
        return restorable(self.user).order_by("deleted").last()

    @property
    def just_deleted(self) -> bool:
        last = self.last_deleted
        return bool(last and last.deleted and timezone.now() - last.deleted < _UNDO_OFFERED)

    @property
    def is_moving(self) -> bool:
        return any(row.query.status in (Status.QUEUED, Status.RUNNING) for row in self.rows)

    @property
    def previous_page(self) -> str:
        return self.address(page=self.page - 1)

    @property
    def next_page(self) -> str:
        return self.address(page=self.page + 1)

    def address(self, **changes: object) -> str:
        """The query string of this view with some changes, without what goes without saying."""
        values = {"q": self.words, "shelf": self.shelf, "sharing": self.sharing, "page": self.page} | changes
        said = urlencode({name: value for name, value in values.items() if value != _DEFAULTS[name]})
        return f"?{said}" if said else ""


def library_context(request: HttpRequest) -> dict[str, Any]:
    """A filter that means nothing, as in a mistyped address, is left out."""
    words, shelf, sharing, page = (printable(request.GET.get(name, "")).strip() for name in _DEFAULTS)
    number = whole_number(page) or 1
    shelf = shelf if shelf in _SHELF_NAMES else "all"
    return {"library": Library(person(request), words[:_LONGEST_SEARCH], shelf, sharing, number)}


@login_required
@require_GET
def listing(request: HttpRequest) -> HttpResponse:
    """The library alone, so that a question being typed above it is left as it is."""
    context = library_context(request)
    response = render(request, "library/list.html", context)
    if request.headers.get("HX-Trigger") != "library-refresh":
        response["HX-Replace-Url"] = reverse("home") + context["library"].address()
    return response
