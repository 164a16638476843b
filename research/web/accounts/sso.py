"""Single sign-on: to the provider, and back."""

import logging
from datetime import timedelta
from functools import wraps
from typing import Any

from allauth.account.utils import get_next_redirect_url
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialApp, SocialLogin
from allauth.socialaccount.providers.base import AuthError, AuthProcess
from allauth.socialaccount.providers.oauth2.views import OAuth2CallbackView
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET
from requests import RequestException

from research.audit import Action, record
from research.models import User
from research.refusal import Refused
from research.teams import identities, invitations
from research.web.accounts.adapter import Adapter
from research.web.accounts.provider import PROVIDER_ID, Protocol
from research.web.guards import View

log = logging.getLogger(__name__)
ADMIN_LINK = "first_admin_link"  # in the session of a browser that has opened it
_SESSION = timedelta(hours=12)  # then the provider is asked again, so that its removing someone counts here too


def _step(view: View) -> View:
    """Whatever goes wrong leads to the sign-in page, with the reason."""

    @wraps(view)
    def guarded(request: HttpRequest) -> HttpResponseBase:
        try:
            if not settings.REDRAFT_OIDC_ISSUER:
                raise Refused(_("Single sign-on is not set up here. Sign in with your password."))
            try:
                return view(request)
            except (RequestException, KeyError) as error:  # the second for a description that lacks an endpoint
                raise _broken(repr(error)) from error
        except Refused as refusal:
            messages.error(request, str(refusal))
            return redirect("account_login")

    return require_GET(never_cache(guarded))


@_step
def start(request: HttpRequest) -> HttpResponseBase:
    """A link and no form, since the CSP lets no form lead to another site."""
    provider = Protocol(request, PROVIDER_ID).get_provider()
    return provider.redirect(request, AuthProcess.LOGIN, get_next_redirect_url(request))


@_step
def callback(request: HttpRequest) -> HttpResponseBase:
    response = OAuth2CallbackView.adapter_view(Protocol(request, PROVIDER_ID))(request)
    request.session.set_expiry(_SESSION)
    return response


class SocialAdapter(DefaultSocialAccountAdapter):
    def list_apps(self, request: HttpRequest, provider: Any = None, client_id: Any = None) -> list[SocialApp]:
        app = SocialApp(
            provider="openid_connect",
            provider_id=PROVIDER_ID,
            name=settings.REDRAFT_OIDC_NAME,
            client_id=settings.REDRAFT_OIDC_CLIENT_ID,
            secret=settings.REDRAFT_OIDC_CLIENT_SECRET,
            settings={"server_url": settings.REDRAFT_OIDC_ISSUER, "oauth_pkce_enabled": True},
        )
        return [app] if settings.REDRAFT_OIDC_ISSUER else []

    def pre_social_login(self, request: HttpRequest, sociallogin: SocialLogin) -> None:
        """Finds or makes the account, so that allauth only has to sign it in."""
        if not sociallogin.email_addresses:
            raise Refused(
                _("The provider gave no verified email address for you. Verify yours there, or ask an admin.")
            )
        email, is_new_identity = sociallogin.email_addresses[0].email, not sociallogin.account.pk
        link = invitations.open_invitation(request.session.get(ADMIN_LINK, ""))
        try:
            user = sociallogin.user = identities.admit(sociallogin.account, email, as_first_admin=bool(link))
        except Refused:
            record(Action.SIGN_IN_FAILED, by=User(email=email))
            raise
        if is_new_identity and user.has_usable_password() and user != request.user:
            # Nobody verified the address when that password was set, so it may be someone else's.
            Adapter(request).set_password(user, None)
            messages.info(request, _("You now sign in through the provider. Your password and API tokens have ended."))

    def on_authentication_error(
        self, request: HttpRequest, provider: Any, error: Any = None, exception: Any = None, extra_context: Any = None
    ) -> None:
        if error == AuthError.CANCELLED:
            raise Refused(_("The sign-in was cancelled or refused at the provider. Try again, or ask an admin."))
        if "state" not in extra_context:
            raise Refused(_("That sign-in has expired, or was begun in another browser. Try again."))
        raise _broken(repr(exception or [request.GET.get("error"), request.GET.get("error_description")]))


def _broken(cause: str) -> Refused:
    log.warning("Single sign-on failed. Check the REDRAFT_OIDC settings with `redraft doctor`. %s", cause[:500])
    return Refused(_("Signing in through the provider failed. Try again; an admin finds the cause in Redraft's log."))
