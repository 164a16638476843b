"""Pages and searches through a proxy on loopback, which passes everything to the test's own site."""

import select
import socket
import ssl
import threading
from base64 import b64encode
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from research.sources.web import fetch
from research.sources.web.addresses import may_be_public
from research.sources.web.fetch import Fetcher, NotFetched
from research.sources.web.network import Network
from research.sources.web.scope import Scope
from research.sources.web.search import Searcher, SearchSettings
from tests.sources.web.test_fetch import self_signed
from tests.standins.web import duckduckgo_html, send


class Proxy(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.is_let_in():
            send(self, *self.server.reply)

    do_POST = do_GET

    def do_CONNECT(self):
        if not self.is_let_in():
            return
        self.send_response(200)
        self.end_headers()
        with socket.create_connection(("127.0.0.1", self.server.site_port)) as site:
            other = {site: self.connection, self.connection: site}
            while (ready := select.select(list(other), [], [], 5)[0]) and (data := ready[0].recv(65536)):
                other[ready[0]].sendall(data)

    def is_let_in(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.asked.append(self.path)
        is_known = self.headers["Proxy-Authorization"] == f"Basic {b64encode(b'me:secret').decode()}"
        return is_known or send(self, 407, "")

    def log_message(self, *arguments):
        pass


@pytest.fixture
def proxy():
    with ThreadingHTTPServer(("127.0.0.1", 0), Proxy) as server:
        server.asked, server.reply = [], (200, "from the proxy")
        server.url = f"http://me:secret@127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.005], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def as_if_public(monkeypatch):
    monkeypatch.setattr(fetch, "is_public", lambda address: True)


def test_the_proxy_is_given_the_checked_address_and_the_certificate_must_fit_the_name(
    proxy, new_site, as_if_public, tmp_path, monkeypatch
):
    (pem := tmp_path / "site.pem").write_bytes(self_signed("news.example"))
    (tls := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)).load_cert_chain(pem)
    site = new_site(tls=tls)
    site.pages["/"], proxy.site_port = "hello", site.port
    monkeypatch.setattr(fetch, "ssl_context", lambda: ssl.create_default_context(cafile=pem))
    fetcher = Fetcher(network=Network(proxy.url))
    assert fetcher.fetch(f"https://news.example:{site.port}/").body == b"hello"
    assert proxy.asked == [site.host]
    assert "Proxy-Authorization" not in site.headers[0]
    with pytest.raises(NotFetched, match="certificate"):
        fetcher.fetch(f"https://other.example:{site.port}/")


@pytest.mark.parametrize("resolves", [False, True])
@pytest.mark.parametrize("host", ["127.0.0.1", "inner.example"])
def test_a_private_address_never_reaches_the_proxy_and_a_listed_one_is_read_directly(proxy, site, host, resolves):
    site.pages["/"], network = "direct", Network(proxy.url, resolves)
    with pytest.raises(NotFetched, match="private"):
        Fetcher(network=network).fetch(f"http://{host}:{site.port}/")
    assert Fetcher([host], network=network).fetch(f"http://{host}:{site.port}/").body == b"direct"
    assert proxy.asked == []


def test_a_name_that_only_the_proxy_knows_needs_the_operators_word_and_redirects_stay_guarded(proxy, site):
    with pytest.raises(NotFetched, match="REDRAFT_PROXY_RESOLVES") as refusal:
        Fetcher(network=Network(proxy.url)).fetch("http://news.test/")
    assert not refusal.value.gone
    fetcher = Fetcher(network=Network(proxy.url, True))
    assert fetcher.fetch("http://news.test/").body == b"from the proxy"
    proxy.reply = 302, "", {"Location": site.url}
    with pytest.raises(NotFetched, match="private"):
        fetcher.fetch("http://news.test/")
    assert proxy.asked == ["http://news.test/"] * 2


def test_inner_names_and_numbers_are_told_by_their_form():
    assert not any(map(may_be_public, ["wiki", "wiki.corp", "db.Internal.", "1.0x1", "1.1", "a.localhost"]))
    assert all(map(may_be_public, ["news.example", "xn--e1afmkfd.xn--p1ai"]))


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_a_proxy_that_is_down_or_refuses_is_named_without_its_password(proxy, site, closed_url, as_if_public, scheme):
    for url in (closed_url, proxy.url.replace("secret", "wrong")):
        with pytest.raises(NotFetched, match="REDRAFT_PROXY") as refusal:
            Fetcher(network=Network(url)).fetch(f"{scheme}://{site.host}/")
        assert "wrong" not in str(refusal.value)


@pytest.mark.parametrize(("provider", "body"), [("duckduckgo", duckduckgo_html([])), ("tavily", '{"results": []}')])
def test_searches_go_through_it(proxy, site, provider, body):
    proxy.reply = 200, body
    settings = SearchSettings(
        (provider,), tavily_key="k", addresses={provider: f"{site.url}/a"}, network=Network(proxy.url)
    )
    assert Searcher(settings).search("pumps", Scope()) == []
    assert (proxy.asked, site.requests) == ([f"{site.url}/a"], [])
