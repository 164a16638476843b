"""Tries the OpenID provider as far as one can with nobody signing in."""

from allauth.socialaccount.adapter import get_adapter
from django.conf import settings
from django.urls import reverse

from research.operations.diagnosis import Result
from research.teams.addresses import full_url

_NEEDED = ("issuer", "authorization_endpoint", "token_endpoint", "userinfo_endpoint", "jwks_uri")


def try_sso() -> Result:
    url = f"{settings.REDRAFT_OIDC_ISSUER}/.well-known/openid-configuration"
    try:
        with get_adapter().get_requests_session() as session:
            response = session.get(url)
        response.raise_for_status()
        described = response.json()
    except OSError as error:  # as all of requests' are
        return Result(False, f"{url} could not be read: {error}. Correct REDRAFT_OIDC_ISSUER.")
    if missing := [name for name in _NEEDED if not isinstance(described, dict) or name not in described]:
        return Result(False, f"{url} names no {missing[0]}. Set REDRAFT_OIDC_ISSUER to an OpenID Connect provider's.")
    return Result(
        True,
        f"{described['issuer']} answered. It must allow the redirect address {full_url(reverse('sso_callback'))}"
        " and only a sign-in tries the client's id and secret.",
    )
