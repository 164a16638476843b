"""Tries each service that research needs, and says how to mend it. Nothing here downloads or starts a model."""

import tempfile
from pathlib import Path
from typing import NamedTuple

import redis
from django.conf import settings
from django.core import mail
from django.utils.translation import gettext as _

from research.engine.endpoints import Endpoints
from research.engine.health import ping_redis
from research.llm.builtin import catalogue
from research.llm.builtin.status import is_running, read_status
from research.llm.errors import ModelRefused
from research.llm.trial import try_endpoint
from research.space import RESERVE, free_bytes, is_disk_full


class Result(NamedTuple):
    is_fine: bool
    message: str


def try_models(endpoints: Endpoints | None) -> list[Result]:
    return (
        [Result(*try_endpoint(endpoint)) for endpoint in dict.fromkeys(endpoints)] if endpoints else [builtin_model()]
    )


def builtin_model() -> Result:
    status, wanted = read_status(settings.MODEL_DIR), settings.REDRAFT_LOCAL_MODEL
    is_loaded = bool(status.url) and status.wanted == wanted and is_running(settings.MODEL_DIR)
    try:
        model = catalogue.Candidate(status.name, 0) if is_loaded else catalogue.choose(wanted)
    except ModelRefused as refusal:
        return Result(False, str(refusal))
    if is_loaded or _is_at_hand(model.name):
        message = _("The built-in model, %(name)s, is on this machine. It runs on the CPU, so research is slow.")
    elif model.name.startswith(("/", ".", "~")):
        return Result(False, _("There is no model at %(name)s. Correct REDRAFT_LOCAL_MODEL.") % {"name": model.name})
    else:
        message = _(
            "No model is set, so the first run downloads the built-in one, %(name)s, from huggingface.co: "
            "%(size)s, once only, and a smaller one that checks sentences. It runs on the CPU, so research is slow."
        )
    return Result(True, message % {"name": model.name, "size": _download_size(model)})


def _is_at_hand(name: str) -> bool:
    return catalogue.kept_file(name, settings.MODEL_DIR).exists() or Path(name).expanduser().exists()


def _download_size(model: catalogue.Candidate) -> str:
    return f"{model.download / catalogue.GB:.1f} GB" if model.download else _("typically some gigabytes")


def try_disk() -> Result:
    """By writing too, as a quota does not show in the free space. Uploads pass through the temporary folder."""
    try:
        for folder in (settings.DATA_DIR, None):
            with tempfile.TemporaryFile(dir=folder) as file:
                file.write(bytes(RESERVE))
                file.flush()
    except OSError as error:
        place = folder or "The temporary folder (TMPDIR)"
        cure = "Its disk is full: free some space." if is_disk_full(error) else "Check its permissions."
        return Result(False, f"{place} cannot be written to ({error.strerror}). {cure}")
    return Result(True, f"{free_bytes() // 2**20:,} MB are free in {settings.DATA_DIR}.")


def try_broker() -> Result:
    if settings.EMBEDDED:
        return Result(True, "In memory, inside `redraft serve`. Set REDIS_URL to run separate workers.")
    try:
        ping_redis()
    except ValueError:
        return Result(False, "REDIS_URL is not an address. Write it as redis://host:6379/0.")
    except redis.RedisError as error:
        return Result(False, f"Redis did not answer: {error} Start it, or correct REDIS_URL, or unset it.")
    return Result(True, "Redis answered.")


def try_mail() -> Result:
    """Connects and signs in, and sends nothing."""
    server = f"{settings.EMAIL_HOST}:{settings.EMAIL_PORT}"
    try:
        with mail.get_connection():
            return Result(True, f"{server} answered. Mail goes out from {settings.DEFAULT_FROM_EMAIL}.")
    except (OSError, ValueError) as error:
        cure = (
            "Check EMAIL_URL: smtp+tls:// is STARTTLS, usually on port 587, and smtp+ssl:// is TLS, usually on 465. "
            "For a certificate of your own authority, set SSL_CERT_FILE."
        )
        return Result(False, f"{server} cannot be used: {str(error).rstrip('.')}. {cure}")
