"""Settings for signing in and for mail."""

import os
import re

import environ
from django.core.exceptions import ImproperlyConfigured

LOGIN_URL = LOGOUT_REDIRECT_URL = "account_login"
LOGIN_REDIRECT_URL = "home"

_VALIDATORS = "django.contrib.auth.password_validation"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"{_VALIDATORS}.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": f"{_VALIDATORS}.CommonPasswordValidator"},
    {"NAME": f"{_VALIDATORS}.UserAttributeSimilarityValidator"},
]

ACCOUNT_ADAPTER = "research.web.accounts.adapter.Adapter"
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_EMAIL_SUBJECT_PREFIX = ""
ACCOUNT_LOGIN_ON_PASSWORD_RESET = True
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_RATE_LIMITS = {"login_failed": "20/m/ip,5/5m/key", "reset_password": "20/m/ip,5/h/key"}

if _REDIS_URL := os.environ.get("REDIS_URL", "").strip():
    CACHES = {"default": {"BACKEND": "config.cache.SharedLimitsCache", "LOCATION": _REDIS_URL}}

_EMAIL_URL = os.environ.get("EMAIL_URL", "").strip()
SENDS_MAIL = bool(_EMAIL_URL)
# django-environ takes smtps for STARTTLS, but a server on port 465 would wait for a handshake and never greet.
_EMAIL_URL = re.sub(r"^smtps(?=://[^/?]*:465(?:[/?]|$))", "smtp+ssl", _EMAIL_URL)
try:
    vars().update(environ.Env.email_url_config(_EMAIL_URL or "dummymail://"))
except (ValueError, ImproperlyConfigured):  # their messages can quote the password
    raise ImproperlyConfigured(
        "EMAIL_URL is no address that Redraft can use. Write it as smtp+tls://user:password@host:587, "
        "with the password percent-encoded."
    ) from None
DEFAULT_FROM_EMAIL = os.environ.get("EMAIL_FROM", "").strip() or "redraft@localhost"
EMAIL_TIMEOUT = 10
