"""The demos, solved and exported. Heads and hours are counted from the files, with no engine."""

import csv
from collections import Counter, defaultdict
from datetime import UTC, date, datetime, time, timedelta
from itertools import groupby, pairwise
from types import SimpleNamespace
from zoneinfo import ZoneInfo

import pytest

from handrail.history.models import Document
from rota import demo
from rota.demo import restaurant, ward
from rota.demo.cafe import next_monday
from tests.support import Agent, person

pytestmark = pytest.mark.usefixtures("site_db")

MONDAY = date(2037, 10, 5)  # The clocks go back in the third weekend.
LONDON, HOUR = ZoneInfo("Europe/London"), timedelta(hours=1)
USUAL_DEMAND = {  # For each hour from 09:00.
    "cook": (1, 1, 1, 3, 3, 1, 1, 1, 1, 3, 3, 3, 1, 1),
    "server": (0, 0, 1, 4, 4, 2, 2, 2, 2, 4, 4, 4, 2, 2),
    "bar": (0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1),
}


def moment(day, clock):
    return datetime.combine(MONDAY + timedelta(days=day), clock, LONDON).astimezone(UTC)


def shift_in(row):
    day = (date.fromisoformat(row["Date"]) - MONDAY).days
    first, last = time.fromisoformat(row["Start"]), time.fromisoformat(row["End"])
    start, end = moment(day, first), moment(day + (last <= first), last)
    hours = (end - start) / HOUR - int(row["Break"]) / 60
    assert float(row["Hours"]) == hours
    what = {"name": row["Name"], "shift": row["Shift"], "role": row["Role"]}
    return SimpleNamespace(day=day, start=start, end=end, hours=hours, **what)


class Solved:
    def __init__(self, add):
        boss = person("boss", "manager")
        self.page = Agent(boss, add(boss, MONDAY), page=True)
        self.page.ok("solve_roster", seconds=20)
        self.points = self.page.state.outcome.objective
        self.staff = {row["Name"]: row for row in self.download("staff.csv")}
        self.shifts = sorted(map(shift_in, self.download("roster.csv")), key=lambda s: s.start)
        self.of = {name: [s for s in self.shifts if s.name == name] for name in self.staff}

    def download(self, name):
        file = self.page.client.get(f"{self.page.document.get_absolute_url()}export/{name}")
        return list(csv.DictReader(file.content.decode("utf-8-sig").splitlines()))

    def hours(self, name):
        return sum(each.hours for each in self.of[name])

    def hours_off_contract(self, weeks):
        """Beyond the free hour. However good the roster is, each must have cost a point."""
        contracts = {name: row["Contract hours"] for name, row in self.staff.items()}
        owed = {name: float(hours) * weeks(name) for name, hours in contracts.items() if hours}
        return sum(max(0, abs(self.hours(name) - due) - 1) for name, due in owed.items())

    def has(self, name, skill):
        return skill in self.staff[name]["Skills"]


def test_the_seed_holds_three_unsolved_rotas_from_next_monday():
    boss = person("boss", "manager")
    demo.seed({"manager": boss, "staff": person("worker", "staff")})
    documents = Document.objects.order_by("pk")
    assert all(each.title.endswith("(demo data)") for each in documents)
    states = [Agent(boss, each).state for each in documents]
    assert [(len(s.people), s.period.days) for s in states] == [(10, 7), (22, 7), (35, 28)]
    assert {(s.period.start, s.outcome, s.draft) for s in states} == {(next_monday(), None, ())}


def demand(day, hour):
    """Cooks, servers and bar staff for the hour that starts then."""
    needed = Counter({role: counts[hour - 9] for role, counts in USUAL_DEMAND.items()})
    if day in (4, 5) and hour >= 18:
        needed |= Counter(cook=4, server=6, bar=2) if hour < 22 else Counter(bar=2)
    return needed | Counter(server=5 * (day in (0, 6) and 12 <= hour < 15))


def test_the_restaurants_week_has_the_heads_the_hours_and_the_pay():
    week = Solved(restaurant.add_restaurant)
    assert all(week.has(each.name, each.role) for each in week.shifts)
    for day, hour in ((day, hour) for day in range(7) for hour in range(9, 23)):
        at = moment(day, time(hour))
        present = [each for each in week.shifts if each.start <= at <= each.end - HOUR]
        assert len({each.name for each in present}) == len(present)
        assert Counter(each.role for each in present) >= demand(day, hour)
        assert 9 < hour < 22 or any(week.has(each.name, "keyholder") for each in present)
    assert week.hours_off_contract(lambda _name: 1) <= week.points
    for name in week.staff:
        assert week.hours(name) <= 48
        for one, then in pairwise(week.of[name]):
            split = one.day == then.day and then.end - one.start <= 13 * HOUR
            assert split or then.start - one.end >= 11 * HOUR
    assert_young_people_are_protected(week)
    assert_pay_adds_up(week)


def assert_young_people_are_protected(week):
    for name in ("Rhian", "Soren", "Thandi", "Ulises", "Vida", "Wilf"):
        assert week.hours(name) <= 20 or name in ("Vida", "Wilf")
        assert all(s.day > 4 or s.start >= moment(s.day, time(16)) for s in week.of[name])
    for name in ("Vida", "Wilf"):
        assert week.of[name]
        assert all(each.end <= moment(each.day, time(22)) for each in week.of[name])
        for _day, shifts in groupby(week.of[name], key=lambda each: each.day):
            assert sum(each.hours for each in shifts) <= 8


def assert_pay_adds_up(week):
    second = {(name, role): rate for name, (_, role, rate) in restaurant.SECOND_RATES.items()}
    worked = defaultdict(list)
    for each in week.shifts:
        worked[each.name, each.role].append(each)
    lines = {(row["Name"], row["Role"]): row for row in week.download("pay.csv") if row["Role"]}
    assert lines.keys() == worked.keys()
    assert second.keys() & worked.keys()
    for (name, role), line in lines.items():
        rate = second.get((name, role)) or float(week.staff[name]["Hourly pay"])
        hours = sum(each.hours for each in worked[name, role])
        holiday = sum(each.hours for each in worked[name, role] if each.day == 0)
        assert (float(line["Hours"]), float(line["Holiday hours"])) == (hours, holiday)
        assert float(line["Basic pay"]) == pytest.approx(rate * hours, abs=0.05)
        assert float(line["Holiday premium"]) == pytest.approx(rate * holiday / 2, abs=0.02)


def test_the_wards_month_has_the_heads_the_hours_and_the_pattern():
    month = Solved(ward.add_ward)
    fills = {"in charge": ["in charge"], "band 6": ["band 6", "band 7"], "band 5": ["band"]}
    assert all(any(month.has(s.name, skill) for skill in fills[s.role]) for s in month.shifts)
    heads = Counter((each.day, each.shift, each.role) for each in month.shifts)
    for day in range(28):
        assert heads[day, "long day", "in charge"] == heads[day, "night", "in charge"] == 1
        assert heads[day, "long day", "band 6"] >= 1
        assert heads[day, "long day", "band 5"] >= (6 if day % 7 < 5 else 5)
        assert heads[day, "night", "band 5"] >= 4
    for name, shifts in month.of.items():
        days = {each.day for each in shifts}
        assert len(days) == len(shifts)
        assert all((saturday in days) == (saturday + 1 in days) for saturday in range(5, 28, 7))
        assert all(then.start - one.end >= 11 * HOUR for one, then in pairwise(shifts))
        assert_nights_come_in_blocks(shifts)
        assert days.isdisjoint(leave_of(name))
    assert month.hours_off_contract(lambda name: 4 - len(leave_of(name)) / 7) <= month.points


def leave_of(name):
    first, last = ward.LEAVE.get(name, (0, -1))
    return range(first, last + 1)


def assert_nights_come_in_blocks(shifts):
    nights = [each for each in shifts if each.shift == "night"]
    for _key, run in groupby(enumerate(nights), key=lambda pair: pair[1].day - pair[0]):
        block = [night for _at, night in run]
        # A block at either end of the month may go on beyond it.
        assert len(block) >= 2 or block[0].day in (0, 27)
        assert len(block) <= 4
        last = block[-1]
        assert all(s.start - last.end >= 46 * HOUR for s in shifts if s.start > last.start)
