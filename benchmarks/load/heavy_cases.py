"""The heavy cases. Each sets itself up, and gives the steps to repeat side by side."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import count
from typing import Any, Self

from aiosmtpd.controller import Controller

from benchmarks.load.sites import Site, wait_for
from benchmarks.load.visitors import Visitor, arrive
from tests.services import free_port

Step = Callable[[], object]
MAIL_SECONDS = 1


class SlowInbox(list[object]):
    async def handle_DATA(self, server: object, session: object, envelope: object) -> str:
        await asyncio.sleep(MAIL_SECONDS)
        self.append(envelope)
        return "250 OK"


@contextmanager
def slow_mail_server() -> Iterator[tuple[str, SlowInbox]]:
    inbox, port = SlowInbox(), free_port()
    server = Controller(inbox, "127.0.0.1", port, ready_timeout=60)
    server.start()
    try:
        yield f"smtp://127.0.0.1:{port}", inbox
    finally:
        server.stop()


_OLD_ROTA = """
    from django.test import Client
    from benchmarks.aged import rotas
    from rota.models import Employee
    document, result = rotas.build(weeks), []
    for row in Employee.objects.filter(document=document):
        row.email = f"{row.handle}@example.org"
        row.save()
    members = document.members.order_by("pk")
    for member in [members.get(role="manager"), *members.filter(role="staff")[:4]]:
        client = Client()
        client.force_login(member.user)
        session = client.cookies["sessionid"].value
        result.append({"app": "rota", "id": document.pk, "session": session})
"""
_APPROVE = """
    from handrail.actions import Reply
    from tests.support import decide
    assert decide(Reply(**card)).status == "ok"
"""
_DISCARD_MAIL = "from rota.models import Notice; Notice.objects.all().delete()"


@dataclass
class Cases:
    site: Site
    inbox: list[object]
    manager: Visitor
    staff: list[Visitor]

    @classmethod
    def on(cls, site: Site, inbox: list[object], weeks: int) -> Self:
        manager, *staff = (Visitor(site, **seat) for seat in site.python(_OLD_ROTA, weeks=weeks))
        return cls(site, inbox, manager, staff)

    def all(self) -> dict[str, Callable[[], AbstractContextManager[list[Step]]]]:
        return {
            "Four staff pages at once": self.staff_pages,
            "Asking for 92 days off": self.days_off,
            "One message of 60, on publishing": self.publishing,
            "A cafe's solve": lambda: self.solving(wards=0),
            "A cafe's solve, beside a ward's": lambda: self.solving(wards=1),
            "A cafe's solve, beside two wards'": lambda: self.solving(wards=2),
        }

    @contextmanager
    def staff_pages(self) -> Iterator[list[Step]]:
        yield [each.page for each in self.staff]

    @contextmanager
    def days_off(self) -> Iterator[list[Step]]:
        me, first = self.staff[0], _monday(weeks_ahead=1)
        days = {"date": str(first), "until": str(first + timedelta(days=91))}

        def ask() -> None:
            asked = me.call("request_time_off", **days)
            me.call("withdraw_time_off", request=asked["data"]["request"])

        yield [ask]

    @contextmanager
    def publishing(self) -> Iterator[list[Step]]:
        self.manager.call("set_period", start=str(_monday(weeks_ahead=2)))
        self.manager.call("edit_roster", add=_roster(_monday(weeks_ahead=2)))
        self.site.python(_APPROVE, card=self.manager.api("POST", "publish_roster", "{}"))

        def one_more() -> None:
            before = len(self.inbox)
            wait_for(lambda: len(self.inbox) > before)

        yield [one_more]
        self.site.python(_DISCARD_MAIL)

    @contextmanager
    def solving(self, wards: int) -> Iterator[list[Step]]:
        """Each ward is given an hour, and must still be at it when the cafe has finished."""
        (cafe,), managers = arrive(self.site, "manager", 1), arrive(self.site, "ward", wards)
        weeks = count(1)

        def solve() -> None:
            cafe.call("set_period", start=str(_monday(weeks_ahead=10 + 10 * next(weeks))))
            assert cafe.call("solve_roster")["data"]["status"] == "optimal"

        calls = {f"calls/{_begin_long_solve(each)}": each for each in managers}
        solve()
        yield [solve]
        for call, manager in calls.items():
            assert manager.api("DELETE", call)["status"] == "working", "The ward ended too soon."
            wait_for(lambda call=call, me=manager: me.api("GET", call)["status"] == "ok")


def put_off_the_proof(manager: Visitor) -> None:
    """The demo's ward is otherwise solved in seconds."""
    for measure in ("hours", "night_shifts", "weekend_shifts"):
        manager.call("set_constraint", rule={"kind": "fairness", "measure": measure})


def _begin_long_solve(manager: Visitor) -> int:
    put_off_the_proof(manager)
    parked = manager.api("POST", "solve_roster", '{"seconds": 3600}', Prefer="wait=0")
    call: int = parked["data"]["call"]
    wait_for(lambda: not manager.api("GET", f"calls/{call}")["data"].get("queued"))
    return call


def _monday(weeks_ahead: int) -> date:
    today = date.today()  # noqa: DTZ011
    return today + timedelta(weeks=weeks_ahead, days=-today.weekday())


def _roster(start: date) -> list[dict[str, Any]]:
    shifts = ("early", "mid", "late")
    return [
        {"person": f"S{n + 1}", "date": str(start + timedelta(days=day)), "shift": shifts[n % 3]}
        for n in range(60)
        for day in range(7)
        if (day - n) % 7 > 1
    ]
