"""The other ends, on loopback: a webhook's receiver, and aiosmtpd's mail server."""

import json
import ssl
import threading
from contextlib import contextmanager
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from django.utils import timezone

from research.automation.deliveries import deliver_to, waiting_destinations
from research.models import Delivery, Notification
from tests.processes import free_port
from tests.sources.web.test_fetch import self_signed


def told():
    """Everything in anyone's inbox, as (name, event)."""
    rows = Notification.objects.order_by("user__email", "pk")
    return [(one.user.email.partition("@")[0], one.event) for one in rows if one.user != one.actor]


def deliver(skip_waits=False):
    if skip_waits:
        Delivery.objects.update(due=timezone.now())
    for destination in waiting_destinations():
        deliver_to(destination)


class Receiver(ThreadingHTTPServer):
    """Answers with each of `statuses` in turn, and then with 204."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.host = f"127.0.0.1:{self.server_port}"
        self.url, self.calls, self.statuses = f"http://{self.host}/hook", [], []
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    @property
    def payloads(self):
        return [json.loads(body) for _, body in self.calls]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.calls.append((self.headers, self.rfile.read(int(self.headers.get("Content-Length", 0)))))
        self.send_response(self.server.statuses.pop(0) if self.server.statuses else 204)
        self.send_header("Location", "/elsewhere")
        self.end_headers()

    do_GET = do_POST

    def log_message(self, *args):
        pass


class Mailbox:
    def __init__(self):
        self.mails, self.refusals = [], []

    async def handle_RCPT(self, server, session, envelope, address, options):
        envelope.rcpt_tos.append(address)
        return self.refusals.pop(0) if self.refusals else "250 OK"

    async def handle_DATA(self, server, session, envelope):
        if not (session.authenticated and server.transport.get_extra_info("ssl_object")):
            return "530 Sign in over TLS first"
        self.mails.append(message_from_bytes(envelope.content.replace(b"\r\n", b"\n"), policy=policy.default))
        return "250 OK"


@contextmanager
def mail_server(scheme, folder):
    """Gives its mailbox, which knows the `EMAIL_URL` and the certificate to trust."""
    mailbox, port, context = Mailbox(), free_port(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    mailbox.url, mailbox.certificate = f"{scheme}://redraft:p%40ss@localhost:{port}", folder / "smtp.pem"
    mailbox.certificate.write_bytes(self_signed("localhost"))
    context.load_cert_chain(mailbox.certificate)

    def check(server, session, envelope, mechanism, given):
        return AuthResult(success=(given.login, given.password) == (b"redraft", b"p@ss"), handled=False)

    starttls = {"tls_context": context, "require_starttls": True}
    tls = starttls if scheme == "smtp+tls" else {"ssl_context": context, "auth_require_tls": False}
    server = Controller(
        mailbox, "127.0.0.1", port, server_hostname="localhost", ready_timeout=60, authenticator=check, **tls
    )
    server.start()
    try:
        yield mailbox
    finally:
        server.stop()
