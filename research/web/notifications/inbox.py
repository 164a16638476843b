"""The page of someone's notifications, and the count beside the bell."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from research.notifications.inbox import inbox_of, mark_read
from research.notifications.wording import headline
from research.web.accounts.guards import account_view
from research.web.guards import person, whole_number

_A_PAGE = 50


@account_view("GET")
def page(request: HttpRequest) -> HttpResponse:
    shown = Paginator(inbox_of(person(request)), _A_PAGE).get_page(request.GET.get("page"))
    rows = [(notification, headline(notification, str(notification.query))) for notification in shown]
    return render(request, "notifications/inbox.html", {"page": shown, "rows": rows})


@account_view("GET")
def unread(request: HttpRequest) -> HttpResponse:
    return render(request, "notifications/count.html")


@account_view("POST")
def read(request: HttpRequest) -> HttpResponse:
    mark_read(person(request), whole_number(request.POST.get("up_to", "")))
    return render(request, "notifications/count.html")
