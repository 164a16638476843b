"""The compose file's own commands, settings and health checks as plain processes, behind the manual's nginx block."""

import os
import re
import ssl
import subprocess
import sys
from pathlib import Path

import httpx2
import pytest
import yaml
from websockets.sync.client import connect

from tests.processes import PASSWORD, ROOT, Process, Site, free_port, needs, wait_for
from tests.standins.server import StandIns

SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
SECRET = "the-database-password"


def localised(text, site):
    """What Compose and its network would make of a value, on loopback."""
    text = re.sub(r"\$\{\w+:\?[^}]*\}", SECRET, re.sub(r"\$\{\w+:-([^}]*)\}", r"\1", text))
    places = {
        "postgres://redraft@postgres:5432/redraft": site.postgres.url,
        "redis://redis:6379/0": site.redis.url,
        "/data": str(site.folder / "data"),
        "/models": str(site.folder / "models"),
        "0.0.0.0": "127.0.0.1",
    }
    return places.get(text) or text.replace("8000", str(site.port))


def command_of(words, site):
    program = {"redraft": site.command, "python": [sys.executable]}[words[0]]
    return [*map(str, program), *(localised(word, site) for word in words[1:])]


def start(service, site, name):
    site.environment |= {key: localised(value, site) for key, value in SERVICES[service]["environment"].items()}
    command = command_of(SERVICES[service]["command"], site)
    site.processes.append(Process(command, site.folder / f"{name}.log", env=site.environment))
    return site.processes[-1]


def is_healthy(service, site):
    command = command_of(SERVICES[service]["healthcheck"]["test"][1:], site)
    return subprocess.run(command, env=site.environment, capture_output=True).returncode == 0


def start_nginx(site, port):
    folder = site.folder
    subject = ["-subj", "/CN=localhost", "-addext", "subjectAltName=IP:127.0.0.1"]
    files = ["-keyout", folder / "redraft.key", "-out", folder / "redraft.pem"]
    subprocess.run([needs("openssl"), "req", "-x509", "-newkey", "rsa:2048", "-nodes", *subject, *files], check=True)
    block = re.search(r"```nginx\n(.*?)```", (ROOT / "docs" / "server.md").read_text(), re.S)[1]
    block = (
        block.replace(":8000", f":{site.port}").replace(" 443", f" 127.0.0.1:{port}").replace("/etc/ssl", str(folder))
    )
    spools = "".join(
        f"{kind}_temp_path {folder}/spool;" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    main = f"daemon off; master_process off; pid {folder}/nginx.pid; events {{}}"
    (folder / "nginx.conf").write_text(f"{main} http {{ {spools} {block} }}")
    program = needs("nginx", f"{os.environ['PATH']}:/usr/sbin")
    site.processes.append(Process([program, "-e", "stderr", "-c", folder / "nginx.conf"], folder / "nginx.log", port))
    return ssl.create_default_context(cafile=folder / "redraft.pem")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """Web and two workers start together on an empty database, each as if it had its own file locks."""
    with StandIns(speed=100) as standins:
        site = Site(tmp_path_factory.mktemp("server"), standins)
        try:
            site.use_server_mode()
            port = free_port()
            site.public = site.environment["REDRAFT_URL"] = f"https://127.0.0.1:{port}"
            site.environment["no_proxy"] = "*"
            site.redraft = [start("web", site, "web"), start("worker", site, "worker")]
            elsewhere = site.environment | {"REDRAFT_DATA_DIR": str(site.folder / "elsewhere")}
            site.redraft.append(Process([*site.command, "worker"], site.folder / "elsewhere.log", env=elsewhere))
            site.processes.append(site.redraft[-1])
            site.tls = start_nginx(site, port)
            with httpx2.Client(base_url=site.public, verify=site.tls, trust_env=False, timeout=90) as site.http:
                wait_for(lambda: '"workers": 2,' in site.http.get("/healthz").text, 240)
                yield site
        finally:
            site.close()


def health(server):
    return server.http.get("/healthz").json()


def test_the_health_checks_pass(server):
    assert is_healthy("web", server)
    assert is_healthy("worker", server)


def test_the_deployment_check_is_clean(server):
    result = server.run("check", "--deploy", "--fail-level", "WARNING")
    assert result.returncode == 0, result.stderr


def test_a_run_is_watched_over_tls_on_few_connections_and_logs_no_secret(server):
    server.add_user()
    http, origin = server.http, {"Origin": server.public}
    assert "max-age" in http.get("/accounts/login/").headers["Strict-Transport-Security"]
    form = {"login": "owner@example.com", "password": PASSWORD, "csrfmiddlewaretoken": http.cookies["csrftoken"]}
    signed_in = http.post("/accounts/login/", data=form, headers=origin)
    assert all("Secure" in cookie for cookie in signed_in.headers.get_list("Set-Cookie"))

    held = []
    server.standins.model.script = lambda request: held.append(1) or (wait_for(lambda: released) and None)
    released = False
    begin = "from tests.driving import begin\nprint(begin(User.objects.get(), plan=(10, 0), questions=1).pk)\n"
    run = server.script(begin + "for _ in range(3): begin(plan=(10, 0), questions=1)")
    wait_for(lambda: len(held) == 40)
    assert server.sql("SELECT count(*) FROM pg_stat_activity WHERE backend_type = 'client backend'")[0][0] <= 3 * 10
    server.postgres.kill()
    assert health(server)["database"] is False
    server.postgres.start()
    wait_for(lambda: http.get(f"/reports/{run}/").status_code == 200)

    cookie = {"Cookie": f"sessionid={http.cookies['sessionid']}"}
    address = f"wss{server.public.removeprefix('https')}/ws/reports/{run}/"
    options = {"ssl": server.tls, "origin": server.public, "additional_headers": cookie, "open_timeout": 90}
    with connect(address, proxy=None, **options) as socket:
        assert 'id="revision-1"' not in socket.recv(90)
        server.redis.kill()
        assert health(server)["broker"] is False
        server.redis.start()
        released = True
        wait_for(lambda: 'id="revision-3"' in socket.recv(180), 180)

    logs = "".join(process.output for process in server.redraft)
    assert f"run={run} job=plan/variant1 " in logs
    assert not [secret for secret in (SECRET, PASSWORD, server.environment["OPENAI_API_KEY"]) if secret in logs]


def test_compose_has_no_default_secret_and_no_service_without_a_health_check():
    assert SERVICES["postgres"]["environment"]["POSTGRES_PASSWORD"].startswith("${POSTGRES_PASSWORD:?")
    assert all("healthcheck" in service for service in SERVICES.values())
    assert [name for name, service in SERVICES.items() if "ports" in service] == ["web"]
    assert "\nUSER redraft\n" in Path(ROOT, "Dockerfile").read_text()


@pytest.mark.parametrize(("name", "value"), [("REDRAFT_THREADS", "many"), ("REDIS_URL", "localhost:6379")])
def test_a_bad_setting_is_named_without_a_traceback(site, name, value):
    site.environment[name] = value
    result = site.run("worker")
    assert (result.returncode, result.stderr.startswith(f"{name} is")) == (1, True), result.stderr
