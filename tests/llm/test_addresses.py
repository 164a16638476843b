"""Addresses as people paste them, and the proxies and certificates on the way to them."""

import datetime
import ipaddress
import socketserver
import ssl
import threading
from http.server import BaseHTTPRequestHandler

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from research.engine.endpoints import configured_endpoints
from research.llm import services
from research.llm.client import Client
from research.llm.endpoint import Endpoint
from research.llm.errors import ModelRefused, ModelUnavailable
from tests.driving import research
from tests.llm.wire import greet, say_hello
from tests.standins.server import Handler

AZURE = "https://acme.openai.azure.com"
TARGET_URI = "/openai/deployments/writer/chat/completions?api-version=2025-01-01-preview"


@pytest.mark.parametrize(
    ("pasted", "meant"),
    [
        (f"{AZURE}/", f"{AZURE}/openai/v1"),
        (f"{AZURE}{TARGET_URI}", f"{AZURE}/openai/v1"),
        (f"{AZURE}/openai/responses?api-version=preview", f"{AZURE}/openai/v1"),
        ("https://acme.services.ai.azure.com/api/projects/one", "https://acme.services.ai.azure.com/openai/v1"),
        (f"https://gateway.example/ai{TARGET_URI}", "https://gateway.example/ai/openai/v1"),
        ("http://localhost:11434", "http://localhost:11434/v1"),
        ("http://gpu.example:11434/api/chat", "http://gpu.example:11434/v1"),
        ("https://api.anthropic.com/v1/messages", "https://api.anthropic.com/v1"),
        ("https://openrouter.ai", "https://openrouter.ai/api/v1"),
        (" https://models.example/v2/chat/completions/\u200b", "https://models.example/v2"),
    ],
)
def test_an_address_is_taken_as_its_service_shows_it(pasted, meant):
    assert services.base_url(pasted) == services.base_url(meant) == meant


def test_azures_target_uri_gives_the_route_and_the_deployment(db, standins, settings, monkeypatch):
    monkeypatch.setattr(Handler, "do_POST", lambda request: paths.add(request.path) or standins.model.handle(request))
    paths, settings.OPENAI_BASE_URL, settings.REDRAFT_MODEL = set(), standins.url + TARGET_URI, ""
    assert research(questions=1).status == "complete"
    assert paths == {"/openai/v1/chat/completions"}
    assert {call.request.body["model"] for call in standins.model.calls} == {"writer"}


@pytest.mark.parametrize(("key", "host"), [("sk-ant-a", "api.anthropic.com"), ("sk-or-a", "openrouter.ai")])
def test_a_key_alone_goes_to_the_service_that_issued_it(db, settings, key, host):
    settings.OPENAI_API_KEY = key
    assert {endpoint.host for endpoint in configured_endpoints()} == {host}


@pytest.fixture
def company_server(serve, tmp_path):
    """Its address, and the certificate that vouches for it."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.datetime.now(datetime.UTC)
    name, day = x509.Name.from_rfc4514_string("CN=A company"), datetime.timedelta(days=1)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))]), False)
        .sign(key, hashes.SHA256())
    )
    pem, public, private = serialization.Encoding.PEM, tmp_path / "authority.pem", tmp_path / "key.pem"
    public.write_bytes(certificate.public_bytes(pem))
    private.write_bytes(key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()))
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(public, private)
    return serve(greet, tls), public


def test_a_companys_authority_is_named_as_the_cure_and_then_trusted(company_server, monkeypatch):
    url, authority = company_server
    with pytest.raises(ModelRefused, match=r"not trusted.*SSL_CERT_FILE"):
        say_hello(Client(Endpoint(url, "any")))
    monkeypatch.setenv("SSL_CERT_FILE", f"{authority}.missing")
    with pytest.raises(ModelRefused, match="SSL_CERT_FILE"):
        say_hello(Client(Endpoint(url, "any")))
    monkeypatch.setenv("SSL_CERT_FILE", str(authority))
    assert say_hello(Client(Endpoint(url, "any"))) == "Hello."


class Socks(BaseHTTPRequestHandler):
    """Shakes hands as RFC 1928 says, and then answers in the model's place."""

    def handle(self):
        self.rfile.read(self.rfile.read(2)[1])
        self.wfile.write(b"\5\0")
        self.server.hosts.append(self.rfile.read(self.rfile.read(5)[4] + 2)[:-2])
        self.wfile.write(b"\5\0\0\1" + bytes(6))
        super().handle()

    do_POST = greet


@pytest.fixture
def behind_a_proxy(monkeypatch):
    def behind_a_proxy(address):
        for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
            monkeypatch.delenv(name.upper(), raising=False)
        monkeypatch.setenv("ALL_PROXY", address)
        return Client(Endpoint("http://models.invalid/v1", "any"))

    return behind_a_proxy


@pytest.mark.parametrize("scheme", ["socks5", "socks5h"])
def test_calls_go_through_a_socks_proxy(behind_a_proxy, scheme):
    with socketserver.TCPServer(("127.0.0.1", 0), Socks) as proxy:
        proxy.hosts = []
        threading.Thread(target=proxy.handle_request, daemon=True).start()
        assert say_hello(behind_a_proxy(f"{scheme}://127.0.0.1:{proxy.server_address[1]}")) == "Hello."
    assert proxy.hosts == [b"models.invalid"]


def test_a_proxy_that_is_down_or_miswritten_is_named(behind_a_proxy):
    with socketserver.TCPServer(("127.0.0.1", 0), Socks, bind_and_activate=False) as proxy:
        proxy.server_bind()
        address = f"127.0.0.1:{proxy.server_address[1]}"
        with pytest.raises(ModelUnavailable, match="through the proxy in ALL_PROXY"):
            say_hello(behind_a_proxy(f"socks5://{address}"))
        with pytest.raises(ModelRefused, match="socks5://host:port"):
            say_hello(behind_a_proxy(f"socks4://{address}"))
