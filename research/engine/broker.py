"""The Celery app, and the nudge that has a worker look for a ready job."""

import logging

from celery import Celery
from django.db import transaction

log = logging.getLogger(__name__)
WORK = "research.work"

app = Celery("redraft", include=["research.engine.tasks", "research.engine.uploads"], fixups=[])
app.config_from_object("django.conf:settings", namespace="CELERY")


def nudge(times: int = 1) -> None:
    """After the commit."""
    if times > 0:
        transaction.on_commit(lambda: send(WORK, times))


def send(task: str, times: int = 1) -> None:
    """A message that is lost only means that the sweeper sends another."""
    try:
        with app.producer_or_acquire() as producer:
            for _ in range(times):
                app.send_task(task, producer=producer, ignore_result=True)
    except Exception as error:  # the broker's client raises its own errors and the socket's
        log.info("The broker took no message: %s", type(error).__name__)
