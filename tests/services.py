"""Throwaway PostgreSQL and Redis servers.

`python -m tests.services COMMAND…` runs a command with DATABASE_URL and REDIS_URL set to a pair.
"""

import fcntl
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import psycopg
import pytest
import redis

from tests import migrated

PATIENCE = 120


def wait_for(condition, seconds=PATIENCE):
    """Return the condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Still false after {seconds} s: {condition}"
        time.sleep(0.05)
    return value


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def npm_install(folder):
    """Install the exact versions in the folder's package.json, unless they are there."""
    if not (shutil.which("node") and shutil.which("npm")):
        pytest.skip("needs Node and npm")
    with (folder / "package.json").open() as manifest:
        fcntl.flock(manifest, fcntl.LOCK_EX)  # Two test processes may both get here.
        for name, wanted in json.load(manifest)["dependencies"].items():
            installed = folder / "node_modules" / name / "package.json"
            if not installed.exists() or json.loads(installed.read_text())["version"] != wanted:
                command = ["npm", "install", "--silent", "--no-audit", "--ignore-scripts"]
                subprocess.run(command, cwd=folder, check=True, timeout=180)


class Server:
    """A server process that can be stopped and started again at the same address."""

    stop_signal = signal.SIGINT

    def __init__(self, url, command, connect, **options):
        self.url, self.command, self.connect, self.options = url, command, connect, options

    def start(self):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self.process = subprocess.Popen(self.command, **quiet, **self.options)
        wait_for(self._answers)

    def stop(self):
        self.process.send_signal(self.stop_signal)
        self.process.wait(PATIENCE)

    def _answers(self):
        assert self.process.poll() is None, f"{self.command[0]} ended as it started"
        try:
            self.connect(self.url)
        except (psycopg.OperationalError, redis.ConnectionError):
            return False
        return True


@contextmanager
def _running(server):
    server.start()
    try:
        yield server
    finally:
        server.stop()


def _program(name):
    debian = [*Path("/usr/sbin").glob(name)]
    debian += sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))
    return shutil.which(name) or (debian[-1] if debian else pytest.skip(f"needs {name}"))


@contextmanager
def postgresql(*, empty=False):
    """Unless it is `empty`, its database and any made later start with Handrail's tables."""
    initdb, postgres, port = _program("initdb"), _program("postgres"), free_port()
    with tempfile.TemporaryDirectory(prefix="handrail-postgresql-") as folder:
        options = {"cwd": folder}
        if os.geteuid() == 0:  # PostgreSQL does not run as root.
            options["user"] = "nobody"
            shutil.chown(folder, "nobody")
        create = [initdb, "-D", "db", "-U", "handrail", "-A", "trust", "-E", "UTF8", "--no-locale"]
        subprocess.run([*create, "--no-sync"], check=True, capture_output=True, **options)
        command = [postgres, "-D", "db", "-F", "-h", "127.0.0.1", "-p", str(port), "-k", ""]
        address = f"postgresql://handrail@127.0.0.1:{port}"

        def connect():
            return psycopg.connect(f"{address}/postgres", autocommit=True)

        server = Server(f"{address}/site", command, lambda _url: connect().close(), **options)
        with _running(server):
            if not empty:
                migrated.load_into(f"{address}/template1", Path(initdb).resolve().parent)
            with connect() as connection:
                connection.execute("CREATE DATABASE site")
            yield server


@contextmanager
def pgbouncer(database):
    """In transaction mode, and as unkind as it gets: no transaction finds the last one's state."""
    program, port = _program("pgbouncer"), free_port()
    with tempfile.TemporaryDirectory(prefix="handrail-pgbouncer-") as folder:
        Path(folder, "pgbouncer.ini").write_text(
            f"""[databases]
site = host=127.0.0.1 port={urlsplit(database.url).port} user=handrail
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = 3
server_round_robin = 1
server_reset_query = DISCARD ALL
server_reset_query_always = 1
"""
        )
        options = {"cwd": folder}
        if os.geteuid() == 0:  # Nor does PgBouncer run as root.
            options["user"] = "nobody"
            shutil.chown(folder, "nobody")
        url, command = f"postgresql://handrail@127.0.0.1:{port}/site", [program, "pgbouncer.ini"]
        server = Server(url, command, lambda url: psycopg.connect(url).close(), **options)
        server.stop_signal = signal.SIGKILL  # On SIGINT it waits for its clients.
        with _running(server):
            yield server


def redis_server():
    port = free_port()
    command = [_program("redis-server"), "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    url = f"redis://127.0.0.1:{port}/0"
    return _running(Server(url, command, lambda url: redis.from_url(url).ping()))


if __name__ == "__main__":
    with postgresql() as database, redis_server() as broker:
        environment = os.environ | {"DATABASE_URL": database.url, "REDIS_URL": broker.url}
        sys.exit(subprocess.run(sys.argv[1:], env=environment).returncode)
