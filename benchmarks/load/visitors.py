"""A signed-in person's browser, and what each kind of person does with it."""

import json
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial
from random import Random
from typing import Any
from uuid import uuid4

from benchmarks.load.open_page import OpenPage
from benchmarks.load.sites import Site

CSRF = "c" * 32


class Failed(Exception):
    """The site answered with something other than success."""


@dataclass
class Visitor:
    site: Site
    app: str
    id: int
    session: str
    unasked: list[str] = field(default_factory=list)
    """The reads that the page's own script has yet to make."""

    @cached_property
    def tab(self) -> OpenPage:
        return OpenPage.of(self)

    def page(self, suffix: str = "") -> None:
        response = self._request("GET", f"/{self.app}/{self.id}/{suffix}")
        if response.status != 200:
            raise Failed(f"The {self.app} page: HTTP {response.status}")

    def write(self, tool: str, /, **arguments: Any) -> dict[str, Any]:
        """With one of the page's controls."""
        with self.tab.calling(writes=True) as key:
            return self.call(tool, "page", key, **arguments)

    def read(self, tool: str, origin: str = "webmcp", /, **arguments: Any) -> None:
        """By default through an agent in the browser, since a person would just look."""
        with self.tab.calling(by_agent=origin == "webmcp") as key:
            self.call(tool, origin, key, **arguments)

    def ask(self) -> None:
        while self.unasked:
            self.read(self.unasked.pop(0), "page")

    def call(
        self, tool: str, origin: str = "page", key: str = "", /, **arguments: Any
    ) -> dict[str, Any]:
        """Returns the reply, once any job has ended. It waits as static/handrail/calls.js does."""
        source, pause = {"Handrail-Origin": origin}, 0.1
        first = {"Idempotency-Key": key or uuid4().hex, "Prefer": "wait=1"}
        reply: dict[str, Any] = self.api("POST", tool, json.dumps(arguments), **source, **first)
        while reply["status"] == "working":
            time.sleep(pause)
            pause = min(1.5 * pause, 1)
            reply = self.api("GET", f"calls/{reply['data']['call']}", **source)
        if reply["status"] != "ok":
            raise Failed(f"{tool}: {reply['text']}")
        return reply

    def api(self, method: str, path: str, body: str | None = None, /, **headers: str) -> Any:
        return self._request(method, f"/api/{self.app}/{self.id}/{path}", body, **headers).json()

    def _request(self, method: str, path: str, body: str | None = None, /, **headers: str) -> Any:
        headers |= {"Cookie": f"sessionid={self.session}; csrftoken={CSRF}", "X-CSRFToken": CSRF}
        return self.site.request(method, path, body, headers | {"Content-Type": "application/json"})


def arrive(site: Site, kind: str, how_many: int, *, aged: bool = False) -> list[Visitor]:
    code = "from benchmarks.load.documents import seats; result = seats(kind, size, aged=aged)"
    return [
        Visitor(site, **seat) for seat in site.python(code, kind=kind, size=how_many, aged=aged)
    ]


Act = tuple[str, Callable[[], object]]
"""Its name in a report, and the doing of it."""
Acts = Iterator[Act]


def _load(me: Visitor) -> Act:
    return f"{me.app}: the page", me.tab.load


def _read(me: Visitor, tool: str, **arguments: Any) -> Act:
    return f"{me.app}: {tool}", partial(me.read, tool, **arguments)


def _write(me: Visitor, tool: str, **arguments: Any) -> Act:
    return f"{me.app}: {tool}", partial(me.write, tool, **arguments)


def student(me: Visitor, dice: Random) -> Acts:
    def change() -> None:
        # A new cap makes the next questions new, so that a worker has to answer them.
        me.write("set_term", term=dice.randint(4, 6), credit_cap=dice.randint(18, 29))
        me.unasked[:] = "plan_status", "list_deadlines"  # As static/planner/asks.js does.

    while True:
        yield "planner: set_term", change
        yield _load(me)
        yield _read(me, "search_courses", query="graphics")
        yield _read(me, "what_this_closes", course="NUM-201", term=3)
        yield _read(me, "plan_status")


def staff(me: Visitor, dice: Random) -> Acts:
    while True:
        never = {"day": dice.choice(["mon", "tue", "sun"]), "shifts": ["late"]}
        yield _write(me, "set_availability", cannot=[never])
        yield _load(me)
        yield _read(me, "my_shifts")
        yield _read(me, "list_swaps")
        yield _read(me, "my_shifts")


def learner(me: Visitor, dice: Random) -> Acts:
    def answer() -> None:
        options = me.write("get_current_question")["data"]["options"]
        me.write("submit_answer", answer=[dice.choice(options)["id"]])

    while True:
        yield "mastery: a question and its answer", answer
        yield _load(me)
        yield _read(me, "get_learner_state")
        yield _write(me, "navigate_to_anchor", anchor=dice.choice(["p9", "p10"]))
        yield _read(me, "request_next_action")


def teacher(me: Visitor, dice: Random) -> Acts:
    while True:
        yield _write(me, "set_lesson_meta", place=f"Room {dice.randrange(10_000)}")
        yield _load(me)
        yield _read(me, "read_lesson_plan")
        yield _write(me, "update_activity", index=1, minutes=dice.randint(3, 9))
        yield _read(me, "check_export_readiness")


HABITS = {"student": student, "staff": staff, "learner": learner, "teacher": teacher}
ACTS_IN_A_ROUND = 5
