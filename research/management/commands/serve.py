import signal
import socket
from contextlib import suppress
from typing import Any

import uvicorn
from django.conf import settings
from django.core.management import CommandError, CommandParser
from django.urls import reverse
from filelock import FileLock, Timeout

from research.automation.clock import start_clock
from research.engine.worker import exit_now, start_lookout, start_worker
from research.management.base import RedraftCommand, whole_number
from research.space import if_there_is_room
from research.teams.addresses import full_url, note_address
from research.teams.invitations import invite_first_admin

_EVERY_ADDRESS = ("0.0.0.0", "::")
_UVICORN: dict[str, Any] = {
    "lifespan": "off",
    "log_config": None,
    "access_log": False,  # a share link's path is its secret
    "timeout_graceful_shutdown": 1,
    "ws_max_size": 65_536,  # pages send nothing over the socket
}


class Command(RedraftCommand):
    help = "Serves the web app, with its workers in embedded mode."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", default=8000, type=whole_number(0, 65_535))

    def handle(self, *args: Any, **given: Any) -> None:
        alone = FileLock(settings.DATA_DIR / "serve.lock")  # the system frees it when this process ends
        try:
            if settings.EMBEDDED:
                alone.acquire(blocking=False)
        except Timeout:
            raise CommandError(
                f"Another `redraft serve` is already running on the data folder {settings.DATA_DIR}, and neither would "
                "see the other's progress. Use that one, stop it, or set REDRAFT_DATA_DIR to another folder."
            ) from None
        host = given["host"]
        listener = _listen(host, given["port"])
        named = f"[{host}]" if ":" in host else host
        if not settings.REDRAFT_URL:
            settings.ALLOWED_HOSTS.append("*" if host in _EVERY_ADDRESS else named)
        with if_there_is_room("the site's address"):
            note_address(f"http://{'localhost' if host in _EVERY_ADDRESS else named}:{listener.getsockname()[1]}")
        config = uvicorn.Config("config.asgi:application", **_UVICORN)
        config.load()
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            if settings.EMBEDDED:
                start_worker()
                start_clock()
            else:
                start_lookout()
            self._greet()
            uvicorn.Server(config).run(sockets=[listener])
        exit_now(0)

    def _greet(self) -> None:
        self.stdout.write(f"Redraft is at {full_url(reverse('home'))}")
        with if_there_is_room("a link for the first admin"):
            if path := invite_first_admin():
                self.stdout.write(f"Create the first account, an admin's, with this one-time link: {full_url(path)}")
        self.stdout.flush()


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise CommandError(
            f"Cannot listen on {host}:{port}: {error.strerror}. Try another --port or --host."
        ) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
