"""What `REDRAFT_PASSWORDS=off` closes."""

from functools import wraps
from typing import Any

from allauth.account.auth_backends import AuthenticationBackend
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect
from django.urls import URLPattern
from django.utils.translation import gettext as _


class NoPasswords(AuthenticationBackend):
    def authenticate(self, request: HttpRequest, **credentials: Any) -> None:
        return None


def only_with_passwords(page: URLPattern) -> URLPattern:
    """For allauth's pages. A link that resets a password signs in too, so those close as well as the form."""
    is_sign_in = page.name == "account_login"
    if not (is_sign_in or "password" in str(page.name)):
        return page

    @wraps(page.callback)
    def guarded(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        if settings.REDRAFT_PASSWORDS or (is_sign_in and request.method in ("GET", "HEAD")):
            return page.callback(request, **arguments)
        messages.error(request, _("Passwords are turned off here. Sign in through your organisation's provider."))
        return redirect("account_login")

    return URLPattern(page.pattern, guarded, page.default_args, page.name)
