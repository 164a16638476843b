"""Loads at a process's start what its first run would otherwise wait for."""

import gc
import sys
from importlib import import_module

from django.conf import settings
from django.template.loader import get_template

from research.checking.figures import figures
from research.sources.readers.html import read_html
from research.sources.web.fetch import Fetcher
from research.text.languages import detect_language

_SWITCH_SECONDS = 0.001  # beside a busy thread, a transaction waits this long after each query; by default 5 ms


def preload(*, pages: bool, jobs: bool) -> None:
    """In the order in which a run needs it."""
    if settings.EMBEDDED:  # on a crowded server, the many waiting threads would wake too often
        sys.setswitchinterval(_SWITCH_SECONDS)
    detect_language("")
    if jobs:
        import_module("openai.resources.chat")
    if pages:
        templates = settings.ASSETS_DIR / "templates"
        for file in templates.glob("report/*.html"):
            get_template(file.relative_to(templates).as_posix())
    if jobs:
        Fetcher()  # loads the HTTP stack and the certificates
        read_html(b"<p>A first page makes the reader load its word lists.</p>")
        figures("12")  # too short to have a language, so the number words of all are compiled
    gc.freeze()  # what is loaded stays, and the collector need not walk it again
