"""What views begin and end with: who is asking, whether they may, and the answers that htmx acts on."""

from collections.abc import Callable
from functools import wraps
from typing import Any, cast
from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from research.access import Role, access_to
from research.models import User
from research.refusal import Refused

View = Callable[..., HttpResponseBase]


def report_view(needs: Role = Role.VIEWER, methods: tuple[str, ...] = ("GET",)) -> Callable[[View], View]:
    """Hands the view an `Access` in place of the URL's `query_id`. A refused action answers 409 with its reason."""

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, query_id: UUID, **arguments: Any) -> HttpResponseBase:
            try:
                return view(request, access_to(request.user, query_id, needs), **arguments)
            except Refused as refusal:
                return refused(str(refusal))

        return login_required(require_http_methods(list(methods))(guarded))

    return decorate


def admin_view(*methods: str) -> Callable[[View], View]:
    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
            if not person(request).is_admin:
                raise PermissionDenied
            return view(request, **arguments)

        return login_required(require_http_methods(list(methods))(never_cache(guarded)))

    return decorate


def person(request: HttpRequest) -> User:
    """Only for a view that requires signing in."""
    return cast(User, request.user)


def whole_number(text: str) -> int | None:
    """None for anything else, and for what a database's integer cannot hold."""
    return int(text) if text.isdecimal() and len(text) < 10 else None


def refused(reason: str) -> HttpResponse:
    """The page shows this as a passing message."""
    return HttpResponse(reason, status=409, content_type="text/plain; charset=utf-8")


def done() -> HttpResponse:
    """Closes the dialog, if one is open, and has a page with no socket catch up."""
    return HttpResponse(status=204, headers={"HX-Trigger": "done"})
