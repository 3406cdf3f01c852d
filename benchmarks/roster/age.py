"""CPU time of pages and tools on a year-old rota of 60 people, beside a new one of that size.

    uv run python -m benchmarks.roster.age [--weeks 52] [--rounds 9] [--average]

Both have this week and the next published. With --average they have the UK's pack, whose 17-week
average must read half a year of the old rota.
"""

import argparse
import json
import os
import sys
from collections.abc import Callable
from datetime import UTC, date, datetime, time, timedelta
from itertools import count
from statistics import median
from time import process_time
from typing import TYPE_CHECKING, Any

import django

if TYPE_CHECKING:
    from handrail.history.models import Document

PEOPLE = 60
LEAVE_A_WEEK = 10
SHIFTS = {"early": (6, 14), "mid": (10, 18), "late": (14, 22)}
MONDAY = date.today() - timedelta(days=date.today().weekday())  # noqa: DTZ011


def build(weeks: int, *, average: bool) -> "Document":
    """Each person works one shift on five days a week. Some book a rest day as leave."""
    from handrail.accounts.models import User
    from rota.demo.documents import document_of
    from rota.engine.entities import Period, Person, Shift
    from rota.engine.packs import PACKS
    from rota.engine.problem import Problem
    from rota.engine.rules.cover import Coverage
    from rota.engine.rules.rest import MinRest
    from rota.engine.rules.runs import MaxConsecutiveDays
    from rota.models import Employee

    problem = Problem(
        period=Period(start=MONDAY, time_zone="Europe/London"),
        shifts=tuple(Shift(id=k, start=time(a), end=time(b)) for k, (a, b) in SHIFTS.items()),
        people=tuple(Person(id=f"S{number + 1}") for number in range(PEOPLE)),
    )
    limits = PACKS["uk_adult"].rules if average else (MinRest(hours=11),)
    problem = problem.with_rules(Coverage(min=10), MaxConsecutiveDays(count=6), *limits)
    manager, worker = (User.objects.create(username=f"{role}-{weeks}") for role in ("boss", "tom"))
    document = document_of(problem, manager, f"{weeks} weeks")
    document.members.create(user=worker, role="staff")
    Employee.objects.filter(document=document, handle="S1").update(account=worker)
    for week in range(2 - weeks, 2):
        _publish(document, MONDAY + timedelta(weeks=week))
    return document


def _publish(document: "Document", start: date) -> None:
    """As events, stamped when they would have happened: approving a year's cards takes minutes."""
    from handrail.history.models import StoredEvent
    from rota.engine.check import changes
    from rota.engine.entities import Assignment
    from rota.engine.rules.presence import TimeOff
    from rota.events import DraftEdited, PeriodSet, Published, RuleSet
    from rota.workbench import rota

    document.refresh_from_db()
    state, week = rota.stream.state_of(document), start.toordinal() // 7
    period = state.period.model_copy(update={"start": start})
    roster = tuple(
        Assignment(person=f"S{n + 1}", day=day, shift=list(SHIFTS)[n % 3])
        for n in range(PEOPLE)
        for day in range(7)
        if (day - n) % 7 > 1 and (n + week) % PEOPLE
    )
    away = ((week * LEAVE_A_WEEK + n) % PEOPLE for n in range(LEAVE_A_WEEK))
    leave = (TimeOff(people=(f"S{n + 1}",), days=(str(period.date_of(n % 7)),)) for n in away)
    events = [
        PeriodSet(period=period),
        *(RuleSet(id=n, rule=rule) for n, rule in enumerate(leave, state.last_rule + 1)),
        DraftEdited(period=period, changes=changes((), roster)),
        Published(period=period, shifts=state.shifts, roster=roster),
    ]
    at = min(datetime.now(UTC), datetime.combine(start, time(), UTC) - timedelta(days=7))
    facts = {"document": document, "version": document.version + 1, "origin": "page", "at": at}
    facts["author"] = document.members.get(role="manager").user
    rows = [
        StoredEvent(
            position=position,
            kind=event.kind,
            schema_version=event.schema_version,
            payload=event.model_dump_json(),
            **facts,
        )
        for position, event in enumerate(events)
    ]
    for row in rows:
        rota.stream.apply(row, state)
    rota.stream.append(document, rows, state)


def cases(document: "Document") -> dict[str, Callable[[], object]]:
    from django.test import Client

    clients = {}
    for member in document.members.all():
        clients[member.role] = Client(headers={"Host": "localhost"})
        clients[member.role].force_login(member.user)
    url, numbers = document.get_absolute_url(), count()

    def page(role: str) -> None:
        assert clients[role].get(url).status_code == 200

    def call(role: str, tool: str, **arguments: Any) -> None:
        address, body = f"/api/rota/{document.pk}/{tool}", json.dumps(arguments)
        reply = clients[role].post(address, body, "application/json").json()
        assert reply["status"] == "ok", reply["text"]

    def new_rule() -> None:
        day = str(MONDAY + timedelta(days=12))
        rule = {"kind": "time_off", "people": [f"S{2 + next(numbers) % 59}"], "days": [day]}
        call("manager", "set_constraint", rule=rule)

    return {
        "A staff page": lambda: page("staff"),
        "The manager's page": lambda: page("manager"),
        "my_shifts": lambda: call("staff", "my_shifts"),
        "describe_roster": lambda: call("manager", "describe_roster"),
        "A day off in a published week": new_rule,
    }


def question_size(document: "Document") -> int:
    """Of the job that asking for 92 days off stores, in bytes."""
    from rota import tasks
    from rota.engine.rules.presence import TimeOff
    from rota.workbench import rota

    viewer = rota.open(document.members.get(role="staff").user, document.pk)
    days = [MONDAY + timedelta(days=7 + day) for day in range(92)]
    rule = TimeOff(people=("S1",), days=tuple(map(str, days)))
    periods = list(dict.fromkeys(map(viewer.state.period_with, days)))
    return len(tasks.RuleTrialInput.of(viewer, rule, periods).model_dump_json())


def measure(weeks: int, rounds: int, *, average: bool) -> None:
    rotas = [build(each, average=average) for each in (2, weeks)]
    new, old = map(cases, rotas)
    print(f"| | New | After {weeks} weeks | Ratio |\n|---|---|---|---|")
    for name in new:
        times: tuple[list[float], list[float]] = [], []
        for _ in range(rounds):  # In turns, so that a busy moment slows both alike.
            for taken, work in zip(times, (new[name], old[name]), strict=True):
                start = process_time()
                work()
                taken.append(1000 * (process_time() - start))
        few, many = map(median, times)
        print(f"| {name} | {few:.0f} ms | {many:.0f} ms | {many / few:.2f} |")
    small, large = (question_size(each) / 1000 for each in rotas)
    print(f"| The job for 92 days off | {small:.0f} kB | {large:.0f} kB | {large / small:.2f} |")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--weeks", type=int, default=52)
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--average", action="store_true")
    options = parser.parse_args()
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    django.setup()
    from handrail.evals import sandbox
    from handrail.server import storage

    if not sandbox.is_inside():
        return sandbox.run_inside(["-m", "benchmarks.roster.age", *sys.argv[1:]])
    storage.prepare()
    measure(options.weeks, options.rounds, average=options.average)
    return 0


if __name__ == "__main__":
    sys.exit(main())
