"""What the admins' pages share."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.paginator import Page, Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from research.access import visible_queries
from research.models import Query
from research.refusal import Refused

_PAGE_SIZE = 50


def show(request: HttpRequest, name: str, part: str, status: int = 200, **context: Any) -> HttpResponse:
    return render(request, f"administration/{name}.html", {"tab": "admin", "part": part, **context}, status=status)


def paged(request: HttpRequest, rows: Any) -> Page:
    return Paginator(rows, _PAGE_SIZE).get_page(request.GET.get("page"))


def readable(request: HttpRequest, query_ids: Iterable[UUID | None]) -> dict[UUID, Query]:
    """A report is private from admins too, its title included."""
    return visible_queries(request.user).in_bulk(set(filter(None, query_ids)))


@contextmanager
def saying(request: HttpRequest, success: str) -> Iterator[None]:
    """The next page says that it was done, or why not."""
    try:
        yield
    except Refused as refusal:
        messages.error(request, str(refusal))
    else:
        messages.success(request, success)
