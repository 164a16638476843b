"""The one way that a page is fetched: checked addresses only, on every redirect, within a size and a time."""

import socket
import ssl
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, nullcontext, suppress
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, NamedTuple

import httpx2

from research.sources.web.addresses import PrivateHosts, is_public, may_be_public, port_of
from research.sources.web.network import Network
from research.text.messages import Message

MAX_BYTES = 30_000_000
MAX_SECONDS = 30.0
MAX_REDIRECTS = 8
_CONNECT_SECONDS = 5.0
_HEADERS = {"Accept": "text/html,application/pdf,*/*;q=0.8", "Accept-Encoding": "gzip"}
_TOO_SLOW = Message("site_too_slow", "The site was too slow to answer.")
_PRIVATE = Message("address_private", "The address is private. To read it, add its host to REDRAFT_PRIVATE_HOSTS.")
PROXY_REFUSED = Message(
    "proxy_refused", "The proxy refused the connection. Check REDRAFT_PROXY, its password and the proxy's rules."
)

Gate = Callable[[httpx2.URL], AbstractContextManager[object]]


class NotFetched(Exception):
    """Says why. `gone` means that the page or its host does not exist."""

    def __init__(self, reason: str, gone: bool = False) -> None:
        super().__init__(reason)
        self.gone = gone


class NoAnswer(NotFetched):
    """The site or the network failed, as opposed to our refusing."""


@dataclass(frozen=True)
class Fetched:
    url: str
    status: int
    headers: httpx2.Headers
    charset: str | None
    body: bytes  # empty unless the status is 2xx


class _Posted(NamedTuple):
    content: bytes
    headers: dict[str, str]


@cache
def ssl_context() -> ssl.SSLContext:
    return httpx2.create_ssl_context()


class Fetcher:
    """Thread-safe. It sends no cookies or credentials. A proxy is given the checked address, not the name."""

    def __init__(
        self,
        private_hosts: Iterable[str] = (),
        max_bytes: int = MAX_BYTES,
        max_seconds: float = MAX_SECONDS,
        network: Network | None = None,
    ) -> None:
        self._network = network or Network()
        self.private_hosts = PrivateHosts(private_hosts)
        self._max_bytes, self._max_seconds = max_bytes, max_seconds
        # Connections are pooled by address, so a kept one could serve a host that its certificate never named.
        limits = httpx2.Limits(max_connections=None, max_keepalive_connections=0)
        transport = partial(httpx2.HTTPTransport, verify=ssl_context(), trust_env=False, limits=limits)
        self._direct, self._outward = transport(), transport(proxy=self._network.proxy or None)

    def fetch(self, url: str, gate: Gate = nullcontext) -> Fetched:
        """Each request, redirects too, is made inside `gate(url)`, which may wait or raise NotFetched."""
        seconds_left = self._max_seconds
        target = web_address(url)
        for _ in range(MAX_REDIRECTS + 1):
            with gate(target):
                deadline = time.monotonic() + seconds_left
                fetched = self._request(target, deadline)
                seconds_left = deadline - time.monotonic()
            if fetched.status not in (301, 302, 303, 307, 308) or "Location" not in fetched.headers:
                return fetched
            target = web_address(fetched.headers["Location"], target)
        raise NotFetched(Message("redirect_loop", "The page redirects too many times."))

    def post(self, url: str, content: bytes, headers: dict[str, str]) -> int:
        """Gives the status. No redirect is followed, and the answer's body is not read."""
        return self._request(web_address(url), time.monotonic() + self._max_seconds, _Posted(content, headers)).status

    def checked_addresses(self, url: httpx2.URL) -> list[str]:
        """Or its name, where the operator says that the proxy looks names up and guards them."""
        by_name = self._is_proxied(url) and self._network.proxy_resolves
        name = url.raw_host.decode("ascii")
        try:
            found = socket.getaddrinfo(url.raw_host, port_of(url), type=socket.SOCK_STREAM)
        except socket.gaierror as error:
            if not by_name:
                raise self._not_looked_up(url, error) from error
            if not may_be_public(name):
                raise NotFetched(_PRIVATE) from error
            return [name]
        addresses = list(dict.fromkeys(str(entry[4][0]) for entry in found))
        if url not in self.private_hosts and not all(map(is_public, addresses)):
            raise NotFetched(_PRIVATE)
        return [name] if by_name else addresses

    def _is_proxied(self, url: httpx2.URL) -> bool:
        return bool(self._network.proxy) and url not in self.private_hosts

    def _not_looked_up(self, url: httpx2.URL, error: socket.gaierror) -> NotFetched:
        if self._is_proxied(url):
            return NotFetched(
                Message(
                    "site_unknown_here",
                    "This machine could not look up the site's name. If only the proxy can, and it refuses private "
                    "addresses, set REDRAFT_PROXY_RESOLVES=1.",
                )
            )
        if error.errno in (socket.EAI_NONAME, socket.EAI_NODATA):
            return NotFetched(Message("site_unknown", "There is no such site."), gone=True)
        return NotFetched(Message("site_not_looked_up", "The site's name could not be looked up. Check the network."))

    def _request(self, url: httpx2.URL, deadline: float, posted: _Posted | None = None) -> Fetched:
        *others, last = self.checked_addresses(url)
        with _explained(deadline, self._is_proxied(url)):
            for address in others:
                with suppress(httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError):
                    return self._request_at(address, url, deadline, posted)
            return self._request_at(last, url, deadline, posted)

    def _request_at(self, address: str, url: httpx2.URL, deadline: float, posted: _Posted | None) -> Fetched:
        with _hang_up_at(deadline) as trace:
            seconds = deadline - time.monotonic()
            if seconds <= 0:
                raise NoAnswer(_TOO_SLOW)
            timeout = httpx2.Timeout(seconds, connect=min(seconds, _CONNECT_SECONDS)).as_dict()
            extensions = {"sni_hostname": url.raw_host.decode("ascii"), "timeout": timeout, "trace": trace}
            method, content, headers = ("POST", *posted) if posted else ("GET", None, _HEADERS)
            headers = headers | {"Host": url.netloc.decode("ascii"), "User-Agent": self._network.agent_for(url.host)}
            transport = self._outward if self._is_proxied(url) else self._direct
            request = httpx2.Request(
                method, url.copy_with(host=address), content=content, headers=headers, extensions=extensions
            )
            with closing(transport.handle_request(request)) as response:
                body = self._body(response) if response.is_success and not posted else b""
        if response.status_code == 407:
            raise NoAnswer(PROXY_REFUSED)
        if time.monotonic() >= deadline:  # without a stated length, a body that we cut off looks whole
            raise NoAnswer(_TOO_SLOW)
        return Fetched(str(url), response.status_code, response.headers, response.charset_encoding, body)

    def _body(self, response: httpx2.Response) -> bytes:
        too_large = NotFetched(
            Message("page_too_large", "The page is larger than %(size)s MB.", size=f"{self._max_bytes / 1000000.0:g}")
        )
        stated = response.headers.get("Content-Length", "")
        if stated.isdecimal() and int(stated) > self._max_bytes:
            raise too_large
        body = bytearray()
        for chunk in response.iter_bytes():  # inflates a megabyte at a time
            body += chunk
            if len(body) > self._max_bytes:
                raise too_large
        return bytes(body)


def web_address(text: str, base: httpx2.URL | None = None) -> httpx2.URL:
    try:
        url = base.join(text) if base else httpx2.URL(text.strip())
        if url.scheme in ("http", "https") and url.host and "%" not in url.host and 0 < port_of(url) < 65536:
            return url.copy_with(userinfo=b"", fragment=None)
    except (httpx2.InvalidURL, ValueError):
        pass
    raise NotFetched(Message("address_invalid", "Only valid http and https addresses are read."))


@contextmanager
def _explained(deadline: float, is_proxied: bool) -> Iterator[None]:
    try:
        yield
    except (httpx2.HTTPError, OSError) as error:
        if isinstance(error, httpx2.TimeoutException) or time.monotonic() >= deadline:
            raise NoAnswer(_TOO_SLOW) from error
        if "certificate" in str(error).lower():
            raise NoAnswer(Message("site_untrusted", "The site's certificate is not trusted.")) from error
        if isinstance(error, httpx2.ProxyError) or (is_proxied and isinstance(error, httpx2.ConnectError)):
            raise NoAnswer(PROXY_REFUSED) from error
        if isinstance(error, httpx2.ConnectError):
            raise NoAnswer(Message("site_unreachable", "The site could not be reached.")) from error
        raise NoAnswer(Message("site_answer_damaged", "The site's answer was damaged or cut short.")) from error


@contextmanager
def _hang_up_at(deadline: float) -> Iterator[Callable[[str, dict[str, Any]], None]]:
    """A trace hook that shuts the socket at the deadline. Timeouts count per read, so a drip would outlast them."""

    def hang_up(connection: socket.socket) -> None:
        with suppress(OSError):
            connection.shutdown(socket.SHUT_RDWR)

    def trace(event: str, details: dict[str, Any]) -> None:
        if event == "connection.connect_tcp.complete":
            # A duplicate, because starting TLS detaches the original.
            connection = cleanup.enter_context(details["return_value"].get_extra_info("socket").dup())
            timer = threading.Timer(deadline - time.monotonic(), hang_up, [connection])
            timer.daemon = True
            timer.start()
            cleanup.callback(timer.cancel)

    with ExitStack() as cleanup:
        yield trace
