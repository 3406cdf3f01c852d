"""A signed-in person's browser, and what each kind of person does with it."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from random import Random
from typing import Any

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
    last_poll: dict[str, Any] = field(default_factory=dict)

    def page(self, suffix: str = "", **headers: str) -> Any:
        response = self._request("GET", f"/{self.app}/{self.id}/{suffix}", **headers)
        if response.status != 200:
            raise Failed(f"The {self.app} page: HTTP {response.status}")
        return response

    def look(self) -> None:
        """As an open page does: poll, and fetch the page again if it has changed."""
        before, self.last_poll = self.last_poll, self.page("live").json()
        if before and before["mark"] != self.last_poll["mark"]:
            self.page(**{"Handrail-Refresh": "true"})

    def call(self, tool: str, /, **arguments: Any) -> dict[str, Any]:
        """Returns the reply, once any job that it needs has ended."""
        reply = self.api("POST", tool, json.dumps(arguments))
        while reply["status"] == "working":
            reply = self.api("GET", f"calls/{reply['data']['call']}", Prefer="wait=20")
        if reply["status"] != "ok":
            raise Failed(f"{tool}: {reply['text']}")
        return reply

    def api(self, method: str, path: str, body: str | None = None, **headers: str) -> Any:
        return self._request(method, f"/api/{self.app}/{self.id}/{path}", body, **headers).json()

    def _request(self, method: str, path: str, body: str | None = None, **headers: str) -> Any:
        headers |= {"Cookie": f"sessionid={self.session}; csrftoken={CSRF}", "X-CSRFToken": CSRF}
        return self.site.request(method, path, body, headers | {"Content-Type": "application/json"})


def arrive(site: Site, kind: str, how_many: int) -> list[Visitor]:
    code = "from benchmarks.load.documents import seats; result = seats(kind, how_many)"
    return [Visitor(site, **seat) for seat in site.python(code, kind=kind, how_many=how_many)]


Acts = Iterator[Callable[[], object]]


def student(me: Visitor, dice: Random) -> Acts:
    while True:
        # A new cap makes the next questions new, so that a worker has to answer them.
        cap = {"term": dice.randint(4, 6), "credit_cap": dice.randint(18, 29)}
        yield partial(me.call, "set_term", **cap)
        yield me.page
        yield partial(me.call, "search_courses", query="graphics")
        yield partial(me.call, "what_this_closes", course="NUM-201", term=3)
        yield partial(me.call, "plan_status")


def staff(me: Visitor, dice: Random) -> Acts:
    while True:
        never = {"day": dice.choice(["mon", "tue", "sun"]), "shifts": ["close"]}
        yield partial(me.call, "set_availability", cannot=[never])
        yield me.page
        yield partial(me.call, "my_shifts")
        yield partial(me.call, "list_swaps")
        yield partial(me.call, "my_shifts")


def learner(me: Visitor, dice: Random) -> Acts:
    def answer() -> None:
        options = me.call("get_current_question")["data"]["options"]
        me.call("submit_answer", answer=[dice.choice(options)["id"]])

    while True:
        yield answer
        yield me.page
        yield partial(me.call, "get_learner_state")
        yield partial(me.call, "navigate_to_anchor", anchor=dice.choice(["bulges", "bays"]))
        yield partial(me.call, "request_next_action")


def teacher(me: Visitor, dice: Random) -> Acts:
    while True:
        yield partial(me.call, "set_lesson_meta", place=f"Room {dice.randrange(10_000)}")
        yield me.page
        yield partial(me.call, "read_lesson_plan")
        yield partial(me.call, "update_activity", index=1, minutes=dice.randint(3, 9))
        yield partial(me.call, "check_export_readiness")


HABITS = {"student": student, "staff": staff, "learner": learner, "teacher": teacher}
ACTS_IN_A_ROUND = 5
