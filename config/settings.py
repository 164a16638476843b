"""Settings come from the environment; docs/settings.md lists them."""

import logging
import re
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

import environ
import platformdirs
from django.core.exceptions import ImproperlyConfigured

from config.accounts import *  # noqa: F403
from config.datadir import secret_key_in
from config.sso import *  # noqa: F403
from config.sso import REDRAFT_OIDC_CLIENT_SECRET

env = environ.Env()
_SITE = re.compile(r"https?://([\w.-]+|\[[\da-fA-F:.]+\])(:\d+)?(/[\w~-][\w.~-]*)*", re.ASCII)


def _text(name: str, default: str = "") -> str:
    return env.ENVIRON.get(name, "").strip() or default


def _items(name: str, default: str = "") -> tuple[str, ...]:
    return tuple(_text(name, default).lower().replace(",", " ").split())


def _positive(name: str, default: int) -> int:
    text = _text(name, str(default)).replace(",", "").replace("_", "")
    if not (text.isdecimal() and int(text)):
        raise ImproperlyConfigured(f"{name} is “{_text(name)}”. Set it to a whole number above 0, such as {default}.")
    return int(text)


def _address(name: str, *schemes: str) -> str:
    """The error leaves the value out, as it may hold a password."""
    if (text := _text(name)) and not text.startswith(tuple(f"{scheme}://" for scheme in schemes)):
        raise ImproperlyConfigured(f"{name} is no address that Redraft can use. Begin it with {schemes[0]}://")
    return text


def _proxy(name: str) -> str:
    try:
        parts = urlsplit(text := _address(name, "http", "https"))
        if not text or (parts.hostname and parts.port != 0):
            return text
    except ValueError:
        pass
    raise ImproperlyConfigured(f"{name} is no address. Write it as http://host:3128, with any password URL-encoded.")


def _site(name: str) -> str:
    if not (text := _address(name, "https", "http").rstrip("/")) or _SITE.fullmatch(text):
        return text
    raise ImproperlyConfigured(f"{name} may have only a host, a port and a plain path, as in https://example.com/ask.")


def _contact(name: str) -> str:
    if (text := _text(name)) and "." not in text.partition("@")[2]:
        raise ImproperlyConfigured(f"{name} is “{text}”. Set it to a name and an email address.")
    return text


def _log_level(name: str) -> str:
    if (level := _text(name, "WARNING").upper()) not in logging.getLevelNamesMapping():
        raise ImproperlyConfigured(f"{name} is “{_text(name)}”. Set it to DEBUG, INFO, WARNING or ERROR.")
    return level


def _time_zone(name: str) -> str:
    try:
        return ZoneInfo(_text(name, "UTC")).key
    except (LookupError, ValueError, OSError):
        raise ImproperlyConfigured(f"{name} is “{_text(name)}”. Set it to a zone such as Asia/Tokyo.") from None


_HERE = Path(__file__).resolve().parent
# The wheel carries templates and static files inside this package; a checkout has them beside it.
ASSETS_DIR = _HERE if (_HERE / "templates").is_dir() else _HERE.parent
DATA_DIR = Path(_text("REDRAFT_DATA_DIR", platformdirs.user_data_dir("redraft"))).expanduser().absolute()
MODEL_DIR = Path(_text("REDRAFT_MODEL_DIR", platformdirs.user_cache_dir("redraft"))).expanduser().absolute()
_STORED_KEY = secret_key_in(DATA_DIR)
SECRET_KEY = _text("REDRAFT_SECRET_KEY", _STORED_KEY)
DEBUG = False

OPENAI_API_KEY = _text("OPENAI_API_KEY")
OPENAI_BASE_URL = _text("OPENAI_BASE_URL")
REDRAFT_MODEL = _text("REDRAFT_MODEL")
REDRAFT_FAST_MODEL = _text("REDRAFT_FAST_MODEL")
REDRAFT_JUDGE_API_KEY = _text("REDRAFT_JUDGE_API_KEY")
REDRAFT_LOCAL_MODEL = _text("REDRAFT_LOCAL_MODEL")
REDRAFT_ENTAILMENT_MODEL = _text("REDRAFT_ENTAILMENT_MODEL") or "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
REDRAFT_CONTEXT_TOKENS = _positive("REDRAFT_CONTEXT_TOKENS", 128_000) if _text("REDRAFT_CONTEXT_TOKENS") else None
REDRAFT_CALL_SECONDS = _positive("REDRAFT_CALL_SECONDS", 600)
REDRAFT_CONTACT = _contact("REDRAFT_CONTACT")
_KEYLESS = f"duckduckgo wikipedia openalex arxiv pubmed {'edgar' if REDRAFT_CONTACT else ''}"
REDRAFT_SEARCH = _items("REDRAFT_SEARCH", _KEYLESS)
SEARXNG_URL = _text("SEARXNG_URL")
DUCKDUCKGO_URL = _text("DUCKDUCKGO_URL")
BRAVE_API_KEY = _text("BRAVE_API_KEY")
TAVILY_API_KEY = _text("TAVILY_API_KEY")
OPENALEX_API_KEY = _text("OPENALEX_API_KEY")
NCBI_API_KEY = _text("NCBI_API_KEY")
REDRAFT_PROXY = _proxy("REDRAFT_PROXY")
REDRAFT_PROXY_RESOLVES = _text("REDRAFT_PROXY_RESOLVES").lower() in ("1", "true", "yes", "on")
REDRAFT_PRIVATE_HOSTS = _items("REDRAFT_PRIVATE_HOSTS")
REDRAFT_WEBHOOK_HOSTS = _items("REDRAFT_WEBHOOK_HOSTS")
REDRAFT_PDF_FONT = _text("REDRAFT_PDF_FONT")
REDRAFT_THREADS = _positive("REDRAFT_THREADS", 64)
REDRAFT_URL = _site("REDRAFT_URL")
URL_PREFIX = urlsplit(REDRAFT_URL).path
SESSION_COOKIE_PATH = CSRF_COOKIE_PATH = LANGUAGE_COOKIE_PATH = f"{URL_PREFIX}/"
REDIS_URL = _address("REDIS_URL", "redis", "rediss")
EMBEDDED = not REDIS_URL
WORK_ASIDE = True  # whether files are read and indexed in child processes

ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if REDRAFT_URL:
    ALLOWED_HOSTS.append(urlsplit(REDRAFT_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [REDRAFT_URL.removesuffix(URL_PREFIX)]
if REDRAFT_URL.startswith("https://"):
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_SSL_HOST = urlsplit(REDRAFT_URL).netloc
    SECURE_REDIRECT_EXEMPT = ["(^|/)healthz$"]  # probed from behind the proxy
    SECURE_HSTS_SECONDS = 365 * 86_400
    SECURE_HSTS_INCLUDE_SUBDOMAINS = True
    SILENCED_SYSTEM_CHECKS = ["security.W021"]  # joining the browsers' preload list is for the domain's owner to decide

INSTALLED_APPS = [
    "research",
    "config",  # for its makemessages
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.contrib.humanize",
    "allauth",
    "allauth.account",
    "allauth.socialaccount",
    "allauth.socialaccount.providers.openid_connect",
    "ninja",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "servestatic.middleware.ServeStaticMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "research.audit.ActorMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
]
ROOT_URLCONF = "config.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["django.templatetags.i18n", "django.templatetags.static", "research.web.tags"],
            "libraries": {
                name: f"research.web.{name}.tags"
                for name in ("accounts", "comments", "conversation", "library", "notifications", "steering")
            },
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
STATIC_URL = f"{URL_PREFIX}/static/"
STATICFILES_DIRS = [ASSETS_DIR / "static"]
SERVESTATIC_USE_FINDERS = True
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "img-src": ["'self'", "data:"],
        "object-src": ["'none'"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
    }
}

_DATABASE: dict[str, Any] = {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "redraft.sqlite3"}
if _address("DATABASE_URL", "postgres", "postgresql", "sqlite"):
    try:
        _DATABASE = env.db_url("DATABASE_URL")
    except ValueError:  # its message can quote the password
        raise ImproperlyConfigured(
            "DATABASE_URL cannot be read. Check its port, and percent-encode its password."
        ) from None
if "sqlite" in _DATABASE["ENGINE"]:
    # Deferred transactions fail at once when two threads read and then write, whatever the timeout.
    _DATABASE["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL; PRAGMA secure_delete=ON",
    }
else:
    _DATABASE["CONN_HEALTH_CHECKS"] = True
    _DATABASE["OPTIONS"] = {"connect_timeout": 5, "keepalives_idle": 30} | _DATABASE.get("OPTIONS", {})
DATABASES = {"default": _DATABASE}
DATABASE_POOL = {"min_size": 1, "max_size": _positive("REDRAFT_CONNECTIONS", 8), "timeout": 20, "reconnect_timeout": 2}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

CHANNEL_LAYERS: dict[str, Any] = {"default": {"BACKEND": "config.layer.ThreadSafeLayer"}}
if REDIS_URL:
    # The stock Redis layer drops idle sockets with redis-py 8, and does not outlive a restart of Redis.
    CHANNEL_LAYERS["default"] = {
        "BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer",
        "CONFIG": {"hosts": [REDIS_URL]},
    }

# A message is only a nudge to look at the database, so it is acknowledged early and never retried.
CELERY_BROKER_URL = REDIS_URL or "memory://localhost/"
CELERY_BROKER_TRANSPORT_OPTIONS = (
    {"polling_interval": 0.01} if EMBEDDED else {"max_retries": 0, "socket_connect_timeout": 2, "socket_timeout": 5}
)
CELERY_BROKER_USE_SSL = REDIS_URL.startswith("rediss:") and {"ssl_cert_reqs": "required"}  # or kombu trusts anyone
CELERY_TASK_DEFAULT_QUEUE = "redraft"  # on a shared Redis, a worker would discard another program's tasks
for _foreign in ("CELERY_BROKER_URL", "CELERY_BROKER_READ_URL", "CELERY_BROKER_WRITE_URL", "CELERY_RESULT_BACKEND"):
    env.ENVIRON.pop(_foreign, None)  # Celery would put these before its settings
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_PUBLISH_RETRY = False
CELERY_WORKER_PREFETCH_MULTIPLIER = 0 if EMBEDDED else 1  # with one worker there is nobody to leave messages for
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False

AUTH_USER_MODEL = "research.User"

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("ja", "Japanese")]
LOCALE_PATHS = [_HERE.parent / "research" / "locale"]  # inside a package, so every kind of install has it
LANGUAGE_COOKIE_AGE = 365 * 86_400
LANGUAGE_COOKIE_SAMESITE = "Lax"
LANGUAGE_COOKIE_SECURE = REDRAFT_URL.startswith("https://")
TIME_ZONE = _time_zone("REDRAFT_TIME_ZONE")

_KEYS: tuple[str, ...] = (SECRET_KEY, OPENAI_API_KEY, REDRAFT_JUDGE_API_KEY, BRAVE_API_KEY, TAVILY_API_KEY)
_KEYS += (OPENALEX_API_KEY, NCBI_API_KEY, REDRAFT_OIDC_CLIENT_SECRET, urlsplit(REDRAFT_PROXY).password or "")
_SECRETS = (*_KEYS, _DATABASE.get("PASSWORD", ""))
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"()": "config.logs.Discreet", "secrets": _SECRETS}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "research": {"level": _log_level("REDRAFT_LOG_LEVEL")},
        "django.request": {"level": "ERROR"},
        # These two write a traceback a second during an outage, which the sweeper and Celery report once.
        "psycopg.pool": {"level": "ERROR"},
        "channels_redis": {"level": "CRITICAL"},
        "trafilatura": {"level": "CRITICAL"},
    },
}
