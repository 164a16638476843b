"""Real Redraft, Redis and PostgreSQL processes on loopback, for the tests and benchmarks that need them."""

import atexit
import os
import shutil
import socket
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from functools import cache
from pathlib import Path

import psycopg
import pytest

from tests.standins.server import StandIns

ROOT = Path(__file__).parent.parent
PASSWORD = "a long password"


def needs(program, search_path=None):
    found = shutil.which(program, path=search_path)
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not installed")
    return found


def free_port():
    """A closed connection lingers on it for a minute, so the system gives it to nobody who asks for just any port."""
    with socket.create_server(("127.0.0.1", 0)) as listener, socket.create_connection(listener.getsockname()):
        listener.accept()[0].close()
        return listener.getsockname()[1]


def wait_for(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "Waited in vain."
        time.sleep(0.05)
    return result


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Process:
    def __init__(self, command, log, port=None, **options):
        self.command, self.log, self.port, self.options = [str(part) for part in command], Path(log), port, options
        self.start()

    def start(self):
        with self.log.open("ab") as log:
            self.popen = subprocess.Popen(self.command, stdout=log, stderr=log, **self.options)
        if self.port:
            wait_for(lambda: is_listening(self.port) or self.popen.poll() is not None, 240)
            assert self.popen.poll() is None, self.output

    def kill(self):
        self.popen.kill()
        self.popen.wait()

    @property
    def output(self):
        return self.log.read_text()


class Redis(Process):
    def __init__(self, folder):
        port = free_port()
        self.url = f"redis://127.0.0.1:{port}/0"
        command = [needs("redis-server"), "--bind", "127.0.0.1", "--port", port, "--save", "", "--dir", folder]
        super().__init__(command, folder / "redis.log", port)


class Postgres:
    def __init__(self):
        folders = [*map(str, Path("/usr/lib/postgresql").glob("*/bin")), os.environ["PATH"]]
        self.programs = Path(needs("initdb", os.pathsep.join(folders))).parent
        self.folder, self.port = Path(tempfile.mkdtemp(prefix="redraft-postgres-")), free_port()
        self.user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
        if self.user:
            shutil.chown(self.folder, self.user)
        self.url = f"postgres://redraft@127.0.0.1:{self.port}/postgres"
        self._run("initdb", "-D", "data", "-U", "redraft", "-A", "trust", "-E", "UTF8", "--no-sync")
        self.start()

    def _run(self, program, *arguments, check=True):
        command = [self.programs / program, *arguments]
        subprocess.run(command, cwd=self.folder, user=self.user, check=check, stdout=subprocess.DEVNULL)

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k {self.folder} -c fsync=off"
        self._run("pg_ctl", "start", "-w", "-D", "data", "-l", "log", "-o", options)

    def kill(self):
        self._run("pg_ctl", "stop", "-D", "data", "-m", "immediate", check=False)

    def remove(self):
        self.kill()
        shutil.rmtree(self.folder)


def environment_for(data):
    """Without the tests' own settings and database."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("DJANGO_", "DATABASE_"))}
    return inherited | {"REDRAFT_DATA_DIR": str(data)}


@cache
def migrated_database():
    """Migrating takes seconds, so installations start from a copy. Those of the wheel and of old dumps do not."""
    folder = Path(tempfile.mkdtemp(prefix="redraft-migrated-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    command = [sys.executable, ROOT / "manage.py", "migrate", "--skip-checks"]
    subprocess.run(command, env=environment_for(folder), capture_output=True, check=True)
    return folder / "redraft.sqlite3"


class Site:
    """One installation, in embedded mode unless `use_server_mode` is called first."""

    def __init__(self, folder, standins, command=(sys.executable, ROOT / "manage.py")):
        self.folder, self.standins, self.command = folder, standins, command
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.environment = environment_for(folder / "data") | standins.environment
        self.processes, self.redis, self.postgres = [], None, None

    def use_server_mode(self):
        self.redis = Redis(self.folder)
        self.processes.append(self.redis)
        self.postgres = Postgres()
        self.environment |= {"REDIS_URL": self.redis.url, "DATABASE_URL": self.postgres.url}

    def _skip_migrating(self, command):
        data = self.folder / "data"
        is_plain = self.command[-1] == ROOT / "manage.py" and "DATABASE_URL" not in self.environment
        if command in ("ask", "evaluate", "shell") and is_plain and not data.exists():
            data.mkdir(0o700, parents=True)
            shutil.copy(migrated_database(), data)

    def run(self, *arguments, **options):
        self._skip_migrating(arguments and arguments[0])
        command = [str(part) for part in (*self.command, *arguments)]
        options = {"capture_output": True, "text": True, "timeout": 300, "cwd": self.folder} | options
        return subprocess.run(command, env=self.environment, **options)

    def start(self, *arguments, port=None):
        self._skip_migrating(arguments[0])
        log = self.folder / f"{arguments[0]}-{len(self.processes)}.log"
        self.processes.append(Process([*self.command, *arguments], log, port, env=self.environment, cwd=self.folder))
        return self.processes[-1]

    def serve(self):
        return self.start("serve", "--port", self.port, port=self.port)

    def script(self, code):
        """Runs Python inside the installation, and gives what it prints."""
        prepared = f"from research.management.base import prepare_database\nprepare_database()\n{code}"
        result = self.run("shell", "--verbosity", "0", "-c", prepared)
        assert result.returncode == 0, result.stderr
        return result.stdout.strip()

    def sql(self, statement):
        """A quick look at the rows, where `script` would take seconds."""
        file = self.folder / "data" / "redraft.sqlite3"
        with closing(psycopg.connect(self.postgres.url) if self.postgres else sqlite3.connect(file, 30)) as database:
            return database.execute(statement).fetchall()

    def add_user(self, email="owner@example.com", admin=True):
        self.script(f"User.objects.create_user({email!r}, {PASSWORD!r}, is_admin={admin})")

    def close(self):
        for process in self.processes:
            process.kill()
        if self.postgres:
            self.postgres.remove()


@pytest.fixture
def site(tmp_path):
    with StandIns(speed=100) as standins:
        site = Site(tmp_path, standins)
        yield site
        site.close()
