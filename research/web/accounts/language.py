"""The language switch. The choice is a cookie, so it needs no account."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST
from django.views.i18n import set_language

from research.models import User
from research.notifications.inbox import note_language


@require_POST
def choose(request: HttpRequest) -> HttpResponse:
    """The page reloads itself, because the page behind a link sends no referrer to go back to."""
    response = HttpResponse(status=204, headers={"HX-Refresh": "true"})
    response.cookies = set_language(request).cookies
    if isinstance(request.user, User) and request.POST.get("language") in dict(settings.LANGUAGES):
        note_language(request.user, request.POST["language"])
    return response
