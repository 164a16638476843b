"""Purges deleted reports for as long as a worker runs."""

import logging
import threading
import time

from django.db import connection

from research.library.deleting import purge

log = logging.getLogger(__name__)
_PURGE_SECONDS = 300


def start_purging() -> None:
    threading.Thread(target=_keep_purging, daemon=True).start()


def _keep_purging() -> None:
    """On a thread of its own, because a long purge must not hold up the renewal of leases."""
    while True:
        time.sleep(_PURGE_SECONDS)
        try:
            purge()
        except Exception:
            log.exception("The purge of deleted reports failed")
        connection.close()
