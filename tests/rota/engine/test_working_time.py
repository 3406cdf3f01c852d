"""Working-time rules follow the person through time, however it is cut into periods."""

from collections import Counter
from datetime import date, time, timedelta
from itertools import pairwise
from random import Random

import pytest

from rota.engine.check import check
from rota.engine.entities import Assignment, Period, Person, Shift
from rota.engine.packs import PACKS
from rota.engine.periods import Timeline
from rota.engine.problem import Problem
from rota.engine.rules.amounts import MaxShifts, MinShifts
from rota.engine.rules.cover import Coverage
from rota.engine.rules.hours import Hours
from rota.engine.rules.presence import TimeOff, Unavailable
from rota.engine.rules.rest import BannedSuccession, MinRest
from rota.engine.rules.runs import MaxConsecutiveDays, MinDaysOff
from rota.engine.rules.wages import WageBudget
from rota.engine.solve import solve

MONDAY = date(2027, 3, 1)
SIX_DAYS = (0, 1, 2, 4, 5, 6)
ANA = Person(id="S1", hourly_pay=10)


class Workplace:
    """One person's periods, whose days are counted from `MONDAY`."""

    def __init__(self, rules, person=ANA, **shifts):
        self.rules = PACKS[rules].rules_for() if isinstance(rules, str) else rules
        self.shifts = [
            Shift(id=name, start=time(a), end=time(b)) for name, (a, b) in shifts.items()
        ]
        self.person, self.timeline = person, Timeline()

    def problem(self, first, days):
        period = Period(start=MONDAY + timedelta(first), days=days)
        history = self.timeline.history_for(period, "mon")
        problem = Problem(period=period, shifts=self.shifts, people=[self.person], history=history)
        return problem.with_rules(*self.rules)

    def roster(self, first, worked, shift):
        shift = shift or self.shifts[0].id
        return tuple(Assignment(person="S1", day=day - first, shift=shift) for day in worked)

    def publish(self, first, days, worked=(), shift=None):
        roster = self.roster(first, worked, shift)
        self.timeline = self.timeline.with_roster(self.problem(first, days), roster)
        return self

    def broken(self, first, days, worked, shift=None):
        verdict = check(self.problem(first, days), self.roster(first, worked, shift))
        return [breach.text for breach in verdict.broken]


@pytest.mark.parametrize("pack", ["uk_adult", "eu"])
def test_a_new_starter_gets_no_credit_for_the_weeks_before(pack):
    place = Workplace(pack, long=(7, 19)).publish(-112, 112)
    assert place.broken(0, 7, SIX_DAYS) == [
        "S1 works 72 hours from Mon 1 Mar to Sun 7 Mar; the most is 48 hours."
    ]
    assert place.broken(0, 7, range(4)) == []


def test_light_weeks_since_the_start_do_give_credit():
    assert Workplace("eu", long=(7, 19)).publish(-7, 7, [-7, -6]).broken(0, 7, SIX_DAYS) == []
    hired = Person(id="S1", start_date=MONDAY - timedelta(7))
    assert Workplace("eu", hired, long=(7, 19)).publish(-7, 7).broken(0, 7, SIX_DAYS) == []


def test_unpublished_weeks_give_no_credit():
    place = Workplace("uk_adult", long=(7, 19)).publish(-70, 7, range(-70, -66))
    (text,) = place.broken(0, 7, range(5))
    assert "108 hours" in text
    assert "the most is 96 hours" in text


def test_someone_who_starts_in_the_period_works_and_owes_nothing_before():
    hired = Person(id="S1", start_date=MONDAY + timedelta(7))
    place = Workplace([MinShifts(count=2), Hours(max=48, average_weeks=17)], hired, long=(7, 19))
    assert place.broken(0, 14, [7, 8]) == []
    assert place.broken(0, 14, [6, 7, 8]) == ["S1 does not start until Mon 8 Mar."]
    assert "60 hours" in place.broken(0, 14, range(7, 12))[0]


def test_a_week_does_not_restart_with_the_month():
    place = Workplace("uk_under_18", day=(9, 17)).publish(0, 31, [28, 29, 30])
    assert place.broken(31, 30, range(31, 36)) == [
        "S1 works 56 hours from Mon 29 Mar to Sun 4 Apr; the most is 40 hours.",
        "S1's longest rest in the 7 days from Mon 29 Mar is 16 hours.",
    ]
    assert place.broken(31, 30, [31, 32, 35]) == []


def test_short_periods_still_need_a_weekly_rest():
    place = Workplace("uk_adult", short=(9, 13)).publish(0, 5, range(5))
    assert "longest rest" in place.broken(5, 5, range(5, 10))[0]


@pytest.mark.parametrize(
    "rule",
    [
        Hours(max=24),
        Hours(max=24, per="rolling"),
        MaxShifts(count=3),
        MaxConsecutiveDays(count=3),
        MinRest(hours=17),
        BannedSuccession(after=("day",), then=("day",)),
        WageBudget(amount=240),
    ],
    ids=lambda rule: rule.kind,
)
def test_a_later_published_period_binds_an_earlier_one(rule):
    place = Workplace([rule], day=(9, 17))
    assert place.broken(0, 3, [2]) == []
    assert place.publish(3, 4, [3, 4, 5]).broken(0, 3, [2])
    assert place.broken(0, 3, []) == []


def test_a_later_period_closes_a_run_of_days_off():
    place = Workplace([MinDaysOff(count=2)], day=(9, 17)).publish(3, 4, [3])
    assert "has 1 day off from Wed 3 Mar" in place.broken(0, 3, [0, 1])[0]


@pytest.mark.parametrize(
    ("pack", "end", "lawful"),
    [("uk_adult", 20, True), ("uk_adult", 22, False), ("eu", 22, False), ("eu", 7, False)],
)
def test_one_shift_must_leave_eleven_hours_in_twenty_four(pack, end, lawful):
    assert (Workplace(pack, long=(7, end)).broken(0, 7, [2]) == []) == lawful


@pytest.mark.parametrize("kind", [TimeOff, Unavailable])
@pytest.mark.parametrize("days", [4, 7], ids=["in the next period", "in this one"])
def test_a_day_off_bars_the_night_before_but_not_a_late_close(kind, days):
    place = Workplace([kind(days=("2027-03-05",))], night=(20, 8), close=(17, 1), club=(21, 5))
    assert place.broken(0, days, [3], "night") == [
        "S1's night on Thu 4 Mar runs into the day off after it."
    ]
    assert place.broken(0, days, [3], "close") == place.broken(0, days, [3], "club") == []


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("pack", "most", "daily", "weekly"),
    [("uk_adult", 48, 11, 24), ("eu", 48, 11, 35), ("uk_under_18", 40, 12, 48)],
)
def test_periods_solved_in_any_order_keep_the_law_by_a_count_of_our_own(
    pack, most, daily, weekly, seed
):
    """The solver is paid to roster all that it can, and the checker has no part in the count."""
    random, cuts = Random(f"{pack} {seed}"), [0]
    while cuts[-1] < 21:
        cuts.append(min(21, cuts[-1] + random.randint(1, 8)))
    times = {"early": (6, 14), "late": (14, 22), "night": (20, 8), "double": (7, 22)}
    rules = [*PACKS[pack].rules_for(), Coverage(min=1, weight=1)]
    place, worked = Workplace(rules, Person(id="S1", start_date=MONDAY), **times), []
    periods = list(pairwise(cuts))
    for first, stop in periods if seed == 0 else random.sample(periods, len(periods)):
        problem = place.problem(first, stop - first)
        roster = solve(problem).roster
        place.timeline = place.timeline.with_roster(problem, roster)
        for each in roster:
            start, end = times[each.shift]
            at = 24 * (first + each.day)
            worked.append((at + start, at + end + 24 * (end < start)))

    busy = {hour for start, end in worked for hour in range(start, end)}

    def longest_rest(start, end):
        return max(
            map(len, "".join("x" if h in busy else "-" for h in range(start, end)).split("x"))
        )

    weeks = Counter()
    for start, end in worked:
        weeks[start // 168] += end - start
        assert longest_rest(start, start + 24) >= daily
    assert weeks.total() >= 2 * most
    for week in range(3):
        assert longest_rest(168 * week, 168 * (week + 1)) >= weekly
        counted = [week] if pack == "uk_under_18" else range(week + 1)
        assert sum(weeks[each] for each in counted) <= most * len(counted)
