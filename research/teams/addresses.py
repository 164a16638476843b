"""Whole addresses, for links that leave the browser."""

from contextlib import suppress

from django.conf import settings
from django.http import HttpRequest

_LAST_SERVED = "address"  # a file in the data folder
_USUAL = "http://127.0.0.1:8000"


def full_url(path: str, request: HttpRequest | None = None) -> str:
    """Of a path from `reverse`.

    Pass a request only if its sender is signed in: a stranger must not choose the host in someone else's link.
    """
    if settings.REDRAFT_URL:
        return settings.REDRAFT_URL.removesuffix(settings.URL_PREFIX) + path
    if request:
        return request.build_absolute_uri(path)
    with suppress(FileNotFoundError):
        return ((settings.DATA_DIR / _LAST_SERVED).read_text() or _USUAL) + path
    return _USUAL + path


def note_address(origin: str) -> None:
    """Commands and workers are other processes than the one that knows where it listens."""
    (settings.DATA_DIR / _LAST_SERVED).write_text(origin)
