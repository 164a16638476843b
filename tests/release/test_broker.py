"""Where Celery's defaults would not do for a Redis that is remote or shared."""

import runpy
import socketserver
import ssl
import threading
from contextlib import suppress

import pytest
from celery import Celery
from kombu.exceptions import OperationalError

from tests.processes import ROOT
from tests.sources.web.test_fetch import self_signed


def celery_with(monkeypatch, **environment):
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    app = Celery(fixups=[], set_as_current=False)
    app.config_from_object(runpy.run_path(str(ROOT / "config" / "settings.py")), namespace="CELERY")
    return app


def test_a_redis_over_tls_must_show_a_trusted_certificate(monkeypatch, tmp_path):
    (tmp_path / "own.pem").write_bytes(self_signed("localhost"))
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    tls.load_cert_chain(tmp_path / "own.pem")

    def greet(connection, *_):
        with suppress(OSError):
            tls.wrap_socket(connection, server_side=True).close()

    with socketserver.TCPServer(("127.0.0.1", 0), greet) as server:
        threading.Thread(target=server.serve_forever, args=[0.005], daemon=True).start()
        app = celery_with(monkeypatch, REDIS_URL=f"rediss://127.0.0.1:{server.server_address[1]}/0")
        with pytest.raises(OperationalError, match="CERTIFICATE_VERIFY_FAILED"):
            app.connection_for_write().ensure_connection(max_retries=0)
        server.shutdown()


def test_another_programs_celery_is_left_alone(monkeypatch):
    app = celery_with(monkeypatch, CELERY_BROKER_URL="memory://other/")
    assert app.conf.broker_write_url == "memory://localhost/"
    assert list(app.amqp.queues) == ["redraft"]
