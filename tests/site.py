"""A real site for tests: `handrail serve` in a subprocess, with its own data and real workers.

Take the `site` fixture, which all tests share, and work as a fresh person:

    ada = site.person("student")
    notes = ada.create("notebook")
    notes.ok("add_line", text="Hello")

Make a `Site` of your own only to stop it or to change its environment.
"""

import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import uuid
from contextlib import closing
from dataclasses import dataclass
from functools import cache, cached_property
from http.client import HTTPConnection
from pathlib import Path
from textwrap import dedent

from django.contrib.auth.hashers import PBKDF2PasswordHasher

from handrail.actions import Reply
from tests import migrated
from tests.services import PATIENCE, free_port, wait_for

ROOT = Path(__file__).resolve().parents[1]
DATABASE = "handrail.sqlite3"
PASSWORD = "a long test password"
"""Of everyone whom `Site.person` makes."""


@cache
def _password_hash():
    """Made once. A weaker one would be upgraded at first use, which ends the person's sessions."""
    hasher = PBKDF2PasswordHasher()
    return hasher.encode(PASSWORD, hasher.salt())


@dataclass
class Response:
    status: int
    headers: object
    body: bytes

    def json(self):
        return json.loads(self.body)


class Site:
    """As a context manager it starts and stops.

    `options` go to `serve`, and other keyword arguments are environment variables.
    """

    def __init__(self, folder, *, demo=True, options=(), **environment):
        self.data = Path(folder) / "data"
        self.log = Path(folder) / "serve.log"
        self.demo, self.options = demo, options
        self._usual_demo = demo and not environment
        self.port = free_port()
        self.url = f"http://localhost:{self.port}"
        self.process = self._shell = None
        ours = ("HANDRAIL_", "DATABASE_URL", "REDIS_URL")
        self.environment = {
            **{name: value for name, value in os.environ.items() if not name.startswith(ours)},
            "DJANGO_SETTINGS_MODULE": "tests.site_settings",
            "HANDRAIL_DATA": str(self.data),
            "HANDRAIL_CALLS_A_MINUTE": "1000000",  # One person here does the work of many.
            "HANDRAIL_LONG_NICE": "1",  # Other tests keep the machine busy.
            "PYTHONPATH": str(ROOT),
            **environment,
        }

    def __enter__(self):
        return self.start()

    def __exit__(self, *error):
        if self._shell:
            self._shell.communicate(timeout=PATIENCE)
            self._shell = None
        self.stop()

    def start(self):
        if self.data.exists() or "DATABASE_URL" in self.environment:
            return self._serve()
        if self._usual_demo and "TEST_RUN_FOLDER" in os.environ:
            return self._serve_demo(Path(os.environ["TEST_RUN_FOLDER"], "demo"))
        migrated.copy_to(self.data / DATABASE)
        return self._serve()

    def _serve_demo(self, seeded):
        """The run's first demo site really seeds the demo. Later ones start from a copy of it."""
        with migrated.locked(seeded.with_suffix(".lock")):
            if not seeded.exists():
                migrated.copy_to(self.data / DATABASE)
                self._serve()
                _copy_running_site(self.data, seeded)
                return self
        shutil.copytree(seeded, self.data)
        return self._serve()

    def _serve(self):
        command = ["serve", "--port", str(self.port), *["--demo"] * self.demo, *self.options]
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                _handrail(command), env=self.environment, stdout=log, stderr=log
            )
        try:
            wait_for(self._announced, 2 * PATIENCE)
        except BaseException:
            self.stop(signal.SIGKILL)
            raise
        return self

    def _announced(self):
        assert self.process.poll() is None, self.log.read_text()
        return "(Ctrl-C stops" in self.log.read_text()

    def stop(self, how=signal.SIGTERM):
        """Returns the exit status."""
        self.process.send_signal(how)
        return self.process.wait(PATIENCE)

    def restart(self):
        """Same port and data, so open pages and tokens go on working."""
        self.stop()
        return self.start()

    def run(self, *command):
        """Run a `handrail` command on this site's data, started or not."""
        return subprocess.run(
            _handrail(command),
            env=self.environment,
            capture_output=True,
            text=True,
            timeout=2 * PATIENCE,
        )

    def python(self, code, **names):
        """Run code against the site's database, and return what it assigns to `result`.

        It sees `names` and the imports in site_shell.py. Values travel as JSON.
        """
        self._shell = self._shell or subprocess.Popen(
            [sys.executable, "-m", "tests.site_shell"],
            env={"HANDRAIL_URL": self.url, **self.environment},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        print(json.dumps([dedent(code), names]), file=self._shell.stdin, flush=True)
        answer = json.loads(self._shell.stdout.readline())
        assert "error" not in answer, answer["error"]
        return answer["result"]

    def request(self, method, path, body=None, headers=None):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
        try:
            connection.request(method, path, body, headers or {})
            response = connection.getresponse()
            return Response(response.status, response.headers, response.read())
        finally:
            connection.close()

    def token(self, name):
        return self.python("result = token(User.objects.get(username=name))", name=name)

    def account(self, name):
        """An account that exists, such as the demo's `student`."""
        return Person(self, name)

    def person(self, *roles):
        """A new account with these site roles."""
        name = f"person-{uuid.uuid4().hex[:8]}"
        code = "User.objects.filter(pk=person(name, *roles).pk).update(password=password)"
        self.python(code, name=name, roles=roles, password=_password_hash())
        return Person(self, name)


@dataclass
class Person:
    site: Site
    name: str

    @cached_property
    def token(self):
        return self.site.token(self.name)

    def session(self):
        """The value of a signed-in `sessionid` cookie."""
        code = """
            from django.test import Client
            client = Client()
            client.force_login(User.objects.get(username=name))
            result = client.cookies["sessionid"].value
        """
        return self.site.python(code, name=self.name)

    def request(self, method, path, body=None, **headers):
        """Headers are named with underscores: `prefer="wait=0"`."""
        headers = {name.replace("_", "-"): str(value) for name, value in headers.items()}
        headers |= {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        return self.site.request(method, path, body, headers)

    def create(self, app, title="Untitled"):
        code = "result = workbench_named(app).create(User.objects.get(username=name), title).pk"
        return Remote(self, app, self.site.python(code, app=app, name=self.name, title=title))

    def join(self, document, role):
        code = "Document.objects.get(pk=id).members.create(user=person(name), role=role)"
        self.site.python(code, id=document.id, name=self.name, role=role)
        return Remote(self, document.app, document.id)

    def documents(self, app):
        return [Remote(self, app, row["id"]) for row in self.request("GET", f"/api/{app}/").json()]


@dataclass
class Remote:
    """One person's document on a real site. It is called like `tests.support.Agent`."""

    person: Person
    app: str
    id: int

    @property
    def url(self):
        return f"{self.person.site.url}/{self.app}/{self.id}/"

    def __call__(self, tool, /, **arguments):
        return self.post(tool, json.dumps(arguments))

    def ok(self, tool, /, **arguments):
        """Call a tool, wait for its job if it has one, and insist that it succeeds."""
        reply = self.finish(self(tool, **arguments))
        assert reply.status == "ok", reply.text
        return reply

    def post(self, tool, body="{}", **headers):
        return self._reply("POST", tool, body, **headers)

    def follow(self, parked):
        return self._reply("GET", f"calls/{parked.data['call']}")

    def cancel(self, parked):
        return self._reply("DELETE", f"calls/{parked.data['call']}")

    def finish(self, reply):
        if reply.status != "working":
            return reply
        wait_for(lambda: self.follow(reply).status != "working")
        return self.follow(reply)

    def tools(self):
        response = self.person.request("GET", f"/api/{self.app}/{self.id}/tools")
        return [tool["name"] for tool in response.json()]

    def _reply(self, method, path, body=None, **headers):
        response = self.person.request(method, f"/api/{self.app}/{self.id}/{path}", body, **headers)
        return Reply(**response.json(), http_status=response.status)


def _copy_running_site(data, target):
    from handrail.server.models import Worker

    shutil.copytree(data, target, ignore=shutil.ignore_patterns(f"{DATABASE}*", "queue"))
    with (
        closing(sqlite3.connect(data / DATABASE)) as original,
        closing(sqlite3.connect(target / DATABASE, isolation_level=None)) as copy,
    ):
        original.backup(copy)
        copy.execute(f"DELETE FROM {Worker._meta.db_table}")


def _handrail(command):
    return [sys.executable, str(ROOT / "manage.py"), *map(str, command)]
