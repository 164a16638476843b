"""The stand-in model and web on one loopback port."""

import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.standins.model import Model
from tests.standins.web import Web


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        (self.server.model if self.path.startswith("/v1/") else self.server.web).handle(self)

    do_POST = do_GET

    def log_message(self, *args):
        pass


class StandIns(ThreadingHTTPServer):
    request_queue_size = 512

    def __init__(self, port=0, speed=1.0):
        super().__init__(("127.0.0.1", port), Handler)
        self.reset(speed)
        self.host = f"127.0.0.1:{self.server_port}"
        self.url = f"http://{self.host}"

    def reset(self, speed):
        self.model, self.web = Model(speed), Web(speed)

    def set_speed(self, speed):
        self.model.speed = self.web.speed = speed

    @property
    def environment(self):
        """What points a Redraft process at these."""
        return {
            "OPENAI_BASE_URL": f"{self.url}/v1",
            "OPENAI_API_KEY": "stand-in-key",
            "REDRAFT_MODEL": "stand-in",
            "REDRAFT_SEARCH": "searxng",
            "SEARXNG_URL": self.url,
            "DUCKDUCKGO_URL": f"{self.url}/html/",
            "REDRAFT_PRIVATE_HOSTS": self.host,
        }

    def handle_error(self, request, client_address):
        """Readers that are killed in mid-request are part of the tests; other errors still show."""
        if not isinstance(sys.exc_info()[1], ConnectionError):
            super().handle_error(request, client_address)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()
