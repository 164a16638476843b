from collections.abc import Iterator
from typing import Any

from django.conf import settings
from django.core.management import CommandError, CommandParser
from django.db import Error, connection, transaction

from research.engine.endpoints import configured_endpoints, set_by_environment
from research.management.base import RedraftCommand, prepare_database
from research.models import Heartbeat
from research.operations import diagnosis
from research.operations.diagnosis import Result
from research.operations.sso_diagnosis import try_sso
from research.operations.trial_run import try_run
from research.operations.web_diagnosis import try_web
from research.space import is_disk_full
from research.tools.rests import end_rest

_CONNECT_SECONDS = 10


class Command(RedraftCommand):
    help = "Tries the disk, the database, the broker, the model, searching and a page, and says how to mend each."
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--full", action="store_true", help="try every provider that can be used, then a small run")

    def handle(self, *args: Any, **given: Any) -> None:
        faults = []
        for part, result in _examine(is_full=given["full"]):
            self.stdout.write(f"{'ok' if result.is_fine else 'FAULT':<6}{part:<10}{' '.join(result.message.split())}")
            faults += [] if result.is_fine else [part]
        if faults:
            raise CommandError(f"Mend these, then try again: {', '.join(dict.fromkeys(faults))}.")


def _examine(*, is_full: bool) -> Iterator[tuple[str, Result]]:
    database = _try_database()
    yield "database", database
    yield "disk", diagnosis.try_disk()
    broker = diagnosis.try_broker()
    if not settings.EMBEDDED and broker.is_fine and database.is_fine and not Heartbeat.alive().exists():
        broker = Result(True, f"{broker.message} No worker is running just now: start one with `redraft worker`.")
    yield "broker", broker
    if settings.REDRAFT_OIDC_ISSUER:
        yield "sign-in", try_sso()
    if settings.SENDS_MAIL:
        yield "mail", diagnosis.try_mail()
    if database.is_fine or set_by_environment():
        yield from (("model", result) for result in diagnosis.try_models(configured_endpoints()))
    else:
        yield "model", Result(False, "Not tried, because its settings are in the database. Mend that first.")
    yield from try_web(is_full=is_full, answered=end_rest if database.is_fine else None)
    if is_full and database.is_fine and configured_endpoints():  # the built-in model would have to be downloaded
        yield "run", try_run()


def _try_database() -> Result:
    is_file = connection.vendor == "sqlite"
    if not is_file:
        connection.settings_dict["OPTIONS"].setdefault("connect_timeout", _CONNECT_SECONDS)
    name = f"{connection.display_name} ({connection.settings_dict['NAME']})"
    try:
        prepare_database()
        if not is_file:  # its disk may be another machine's
            with transaction.atomic(), connection.cursor() as cursor:
                cursor.execute("CREATE TEMPORARY TABLE room ON COMMIT DROP AS SELECT generate_series(1, 30000)")
    except (Error, OSError) as error:
        file_cure = "Check the file's permissions and the free disk, or restore a backup."
        cure = file_cure if is_file else "Start its server, or correct DATABASE_URL."
        cure = "Its disk is full. Free some space." if is_disk_full(error) else cure
        return Result(False, f"{name} cannot be used: {str(error).strip().rstrip('.')}. {cure}")
    return Result(True, f"{name} answered, and is up to date.")
