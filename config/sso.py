"""Settings for single sign-on by OpenID Connect."""

import os
import re
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured


def _text(name: str) -> str:
    return os.environ.get(name, "").strip()


def _issuer(name: str) -> str:
    """TLS is all that vouches for the provider's answer."""
    text = _text(name).removesuffix("/.well-known/openid-configuration").rstrip("/")
    if not text or re.fullmatch(r"(https://[^/\s@]+|http://(localhost|127\.0\.0\.1|\[::1\])(:\d+)?)(/\S*)?", text):
        return text
    raise ImproperlyConfigured(f"{name} is no issuer. Write it as https://login.example.com, with https.")


def _domains(name: str) -> tuple[str, ...]:
    domains = tuple(domain.removeprefix("@") for domain in _text(name).lower().replace(",", " ").split())
    if all(re.fullmatch(r"[a-z\d-]+(\.[a-z\d-]+)+", domain) for domain in domains):
        return domains
    raise ImproperlyConfigured(f"{name} is “{_text(name)}”. Name each domain in full: example.com,eu.example.com")


def _switch(name: str) -> bool:
    """A misspelt "off" must not leave it on."""
    if (text := _text(name).lower()) in ("", "1", "true", "yes", "on", "0", "false", "no", "off"):
        return text not in ("0", "false", "no", "off")
    raise ImproperlyConfigured(f"{name} is “{_text(name)}”. Set it to on or off.")


REDRAFT_OIDC_ISSUER = _issuer("REDRAFT_OIDC_ISSUER")
REDRAFT_OIDC_CLIENT_ID = _text("REDRAFT_OIDC_CLIENT_ID")
REDRAFT_OIDC_CLIENT_SECRET = _text("REDRAFT_OIDC_CLIENT_SECRET")
REDRAFT_OIDC_DOMAINS = _domains("REDRAFT_OIDC_DOMAINS")
REDRAFT_OIDC_NAME = _text("REDRAFT_OIDC_NAME") or urlsplit(REDRAFT_OIDC_ISSUER).hostname or ""
REDRAFT_PASSWORDS = _switch("REDRAFT_PASSWORDS")

if bool(REDRAFT_OIDC_ISSUER) != bool(REDRAFT_OIDC_CLIENT_ID):
    raise ImproperlyConfigured("Single sign-on needs both REDRAFT_OIDC_ISSUER and REDRAFT_OIDC_CLIENT_ID. Set both.")
if not (REDRAFT_PASSWORDS or REDRAFT_OIDC_ISSUER):
    raise ImproperlyConfigured("With REDRAFT_PASSWORDS off nobody could sign in. Set REDRAFT_OIDC_ISSUER first.")

# A session names its backend, so turning passwords off also ends the sessions that they began.
AUTHENTICATION_BACKENDS = [
    "allauth.account.auth_backends.AuthenticationBackend"
    if REDRAFT_PASSWORDS
    else "research.web.accounts.passwords.NoPasswords"
]
SOCIALACCOUNT_ADAPTER = "research.web.accounts.sso.SocialAdapter"
SOCIALACCOUNT_PROVIDERS = {"openid_connect": {"provider_class": "research.web.accounts.provider.Provider"}}
