"""What the pages of teams and tokens begin with."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from research.access import Role, teams_of
from research.refusal import Refused
from research.web.guards import View


def account_view(*methods: str) -> Callable[[View], View]:
    """These pages can show a secret, so no cache may keep them."""
    return lambda view: login_required(require_http_methods(list(methods))(never_cache(view)))


def team_view(needs: Role, method: str = "POST") -> Callable[[View], View]:
    """Hands the view a team in place of the URL's `team_id`. A refused action goes back to it with the reason."""

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, team_id: int, **arguments: Any) -> HttpResponseBase:
            team = get_object_or_404(teams_of(request.user), pk=team_id)
            if not teams_of(request.user, needs).filter(pk=team_id).exists():
                raise PermissionDenied
            try:
                return view(request, team, **arguments)
            except Refused as refusal:
                messages.error(request, str(refusal))
                return redirect(team)

        return account_view(method)(guarded)

    return decorate
