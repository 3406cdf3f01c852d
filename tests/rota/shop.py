"""A shop of three people and two shifts, small enough to work out every answer by hand."""

from datetime import time, timedelta

from rota.demo.documents import document_of
from rota.engine.entities import Period, Person, Shift
from rota.engine.problem import Problem
from rota.engine.rules import KINDS
from tests.rota.cast import MONDAY, Cafe, slot
from tests.support import Agent, decide, person

RULES = (
    KINDS["coverage"](min=1, max=1),
    KINDS["min_rest"](hours=11),
    KINDS["one_shift_per_day"](),
)


def day(number):
    return str(MONDAY + timedelta(days=number))


class Shop(Cafe):
    """A late ends at 23:00, which leaves 7 hours before an early."""

    def __init__(self, boss="boss", title="Shop", shifts=("early", "late"), start=MONDAY):
        problem = Problem(
            period=Period(start=start, time_zone="Europe/London"),
            shifts=(
                Shift(id=shifts[0], start=time(6), end=time(14)),
                Shift(id=shifts[1], start=time(15), end=time(23)),
            ),
            people=tuple(Person(id=f"S{number}") for number in (1, 2, 3)),
        )
        user, self.shifts = person(boss, "manager"), shifts
        self.document = document_of(problem.with_rules(*RULES), user, title)
        self.manager, self.page = Agent(user, self.document), Agent(user, self.document, page=True)

    def week(self, early, late):
        """Publish the week in hand with one person on each shift, and go on to the next."""
        days = [str(self.manager.state.period.date_of(number)) for number in range(7)]
        crew = list(zip((early, late), self.shifts, strict=True))
        self.manager.ok("edit_roster", add=[slot(who, on, s) for on in days for who, s in crew])
        self.publish()
        self.manager.ok("start_next_week")
        return self

    def publish(self):
        reply = decide(self.manager("publish_roster"))
        assert reply.status == "ok", reply.text
        return reply

    def on_duty(self):
        """Who is published on each shift, by days from the first Monday."""
        return {
            ((each.period.date_of(a.day) - MONDAY).days, a.shift): a.person
            for each in self.manager.state.published
            for a in each.roster
        }

    def broken(self):
        found = self.manager.ok("list_broken_shifts").data["shifts"]
        return [(each["first"], *each["shifts"], *each["people"]) for each in found]
