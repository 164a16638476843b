"""What the pages of teams and tokens begin with."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from research.access import Role, team_for
from research.refusal import Refused
from research.web.guards import View


def account_view(*methods: str) -> Callable[[View], View]:
    """These pages can show a secret, so no cache may keep them."""
    return lambda view: login_required(require_http_methods(list(methods))(never_cache(view)))


def team_view(needs: Role, *methods: str) -> Callable[[View], View]:
    """Hands the view a team in place of the URL's `team_id`. A refused action goes back to it with the reason."""

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, team_id: int, **arguments: Any) -> HttpResponseBase:
            team = team_for(request.user, team_id, needs)
            try:
                return view(request, team, **arguments)
            except Refused as refusal:
                messages.error(request, str(refusal))
                return redirect(team)

        return account_view(*methods or ["POST"])(guarded)

    return decorate
