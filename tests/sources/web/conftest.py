import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from research.sources.web import gates, search
from tests.standins.web import Web


class Site(Web):
    """The stand-in web on a port of its own. `handlers` answer a path in any way that they like."""

    def __init__(self, tls=None):
        super().__init__(speed=1e6)
        self.handlers, self.headers = {}, []
        self.released = threading.Event()  # lets go of handlers that hold their answer back
        handler = type("Handler", (BaseHTTPRequestHandler,), {"log_message": lambda *_: None})
        handler.do_GET = handler.do_POST = lambda request: self.answer(request)
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), handler, bind_and_activate=False)
        self.server.request_queue_size = 64
        self.server.server_bind()
        self.server.server_activate()
        if tls:
            self.server.socket = tls.wrap_socket(self.server.socket, server_side=True)
        self.port = self.server.server_port
        self.host = f"127.0.0.1:{self.port}"
        self.url = f"http://{self.host}"
        threading.Thread(target=self.server.serve_forever, args=[0.005], daemon=True).start()

    def answer(self, request):
        self.headers.append(request.headers)
        self.handlers.get(request.path.partition("?")[0], self.handle)(request)

    def close(self):
        self.released.set()
        self.server.shutdown()
        self.server.server_close()


@pytest.fixture
def new_site():
    sites = []
    yield lambda **options: sites.append(Site(**options)) or sites[-1]
    for site in sites:
        site.close()


@pytest.fixture
def site(new_site):
    return new_site()


@pytest.fixture
def closed_url():
    with socket.socket() as held:  # bound, so that nothing else takes the port, but not listening
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


@pytest.fixture(autouse=True)
def lookups(monkeypatch):
    """Names under .example lead to loopback and no other exists, so no lookup leaves the machine."""
    asked, resolve = [], socket.getaddrinfo

    def getaddrinfo(host, *arguments, **options):
        asked.append(name := host.decode() if isinstance(host, bytes) else host)
        if not name.endswith((".example", "127.0.0.1")):
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        return resolve("127.0.0.1", *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", getaddrinfo)
    return asked


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    taken = []
    monkeypatch.setattr(search, "sleep", taken.append)
    monkeypatch.setattr(gates, "time", lambda: sum(taken))
    return taken
