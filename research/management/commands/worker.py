import signal
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.management import CommandError, CommandParser

from research.automation.clock import start_clock
from research.engine.heartbeat import beats_on_this_host
from research.engine.worker import exit_now, start_worker
from research.management.base import RedraftCommand


class Command(RedraftCommand):
    help = "Runs a Celery worker, in server mode."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--check", action="store_true", help="only say whether a worker lives on this host")

    def handle(self, *args: Any, **given: Any) -> None:
        if given["check"]:
            if not beats_on_this_host():
                raise CommandError("No worker on this host has given a sign of life lately. Look at its log.")
            return
        if settings.EMBEDDED:
            raise CommandError("A separate worker needs REDIS_URL. Without it, `redraft serve` does the work itself.")
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            worker = start_worker()
            start_clock()
            self.stdout.write(f"Working with {settings.REDRAFT_THREADS} threads.")
            self.stdout.flush()
            worker.join()
            self.stderr.write("The Celery worker stopped. Check Redis, and start this command again.")
            exit_now(1)
        exit_now(0)
