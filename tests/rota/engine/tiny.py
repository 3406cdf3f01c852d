"""Random problems that are small enough to solve by trying every roster."""

from datetime import date, time, timedelta
from itertools import compress, product

from rota.engine.check import check
from rota.engine.entities import WEEKDAYS, Assignment, Busy, Period, Person, Shift
from rota.engine.periods import Timeline
from rota.engine.problem import Problem
from rota.engine.rules import KINDS

SHIFTS = (
    Shift(id="early", start=time(6), end=time(14), break_minutes=30),
    Shift(id="late", start=time(13), end=time(22)),
    Shift(id="night", start=time(22), end=time(6)),
)
SHAPES = (
    (1, 7, 1),
    (1, 8, 1),
    (2, 4, 1),
    (2, 2, 2),
    (1, 4, 2),
    (1, 3, 3),
    (3, 3, 1),
    (1, 1, 3),
    (2, 2, 1),
    (1, 5, 1),
    (1, 9, 1),
)


def cells(problem):
    return [
        Assignment(person=person.id, day=day, shift=shift.id)
        for day in range(problem.period.days)
        for shift in sorted(problem.shifts, key=lambda each: each.id)
        for person in problem.people
    ]


def every_roster(problem):
    """Each roster that keeps what has been worked, with the plain checker's verdict."""
    grid, past = problem.grid(), problem.baseline
    found = [each for each in cells(problem) if (each.day, each.shift) not in grid.begun]
    worked = [each for each in past.roster if past.fixes(each.day, each.shift)] if past else []
    for flags in product((0, 1), repeat=len(found)):
        roster = (*worked, *compress(found, flags))
        yield roster, check(problem, roster, grid)


def setting(random, shape):
    """It may hold a clock change, and lie among periods of any length, worked at random."""
    people, days, shifts = shape
    start = date(2026, 10, 15) + timedelta(days=random.randrange(10))
    rate = random.choice((1, 1003))  # Pounds, or won.
    problem = Problem(
        period=Period(start=start, days=days, time_zone="Europe/London"),
        shifts=tuple(random.sample(SHIFTS, shifts)),
        people=tuple(
            Person(
                id=f"S{number}",
                skills=("key",) * (number % 2),
                contract_hours=random.choice((None, 20, 40)),
                hourly_pay=10 * rate + 1.37 * number,
                start_date=random.choice((None, None, start + timedelta(random.randint(-9, 2)))),
            )
            for number in range(1, people + 1)
        ),
        assignment_cost=random.choice((0, 0.01, 1)),
    )
    timeline = Timeline()
    for before in (True, False):
        if random.random() < 0.7:
            length, gap = random.randint(1, 12), random.choice((0, 0, 0, 2))
            first = problem.period.date_of(-length - gap if before else days + gap)
            period = problem.period.model_copy(update={"start": first, "days": length})
            other = problem.model_copy(update={"period": period})
            busy = random.choice((0.4, 0.8))
            worked = [each for each in cells(other) if random.random() < busy / shifts]
            timeline = timeline.with_roster(other, tuple(worked))
    history = timeline.history_for(problem.period, random.choice(WEEKDAYS))
    return problem.model_copy(update={"history": history})


def rule(random, problem, kind, weights=(None, None, 1, 2.5, 7)):
    pick, days = random.choice, problem.period.days
    people, shifts = [each.id for each in problem.people], [each.id for each in problem.shifts]

    def some(items, least=0):
        return tuple(random.sample(items, random.randint(least, min(len(items), 3))))

    dates = [problem.period.date_of(day) for day in range(days)]
    when = {"days": some([*map(str, dates), "sat", "sun"]), "shifts": some(shifts)}
    who = {"people": some(people)}
    clock = pick(({}, {"from_time": time(21), "to_time": time(7)}))
    per = pick(("week", "period"))
    low = random.randint(0, 2)
    fields = {
        "coverage": {"min": low, "max": low + pick((0, 1)), "skill": pick((None, "key")), **when},
        "pair": {"people": ("S1", "S2"), **when},
        "anti_pair": {"people": ("S1", "S2", "S3"), **when},
        "one_shift_per_day": who,
        "max_shifts": {"count": random.randint(0, days), "per": per, "shifts": some(shifts), **who},
        "min_shifts": {"count": random.randint(1, days), "per": per, "shifts": some(shifts), **who},
        "hours": who
        | pick(
            (
                {"min": 4 * days, "max": 6 * days, "per": per},
                {"max": pick((5, 9, 12)), "per": "day"},
                {"max": pick((16, 20)), "per": "rolling", "window_days": 3},
                {"max": pick((10, 20)), "average_weeks": 2},
                {"min": 10, "max": 30, "average_weeks": pick((1, 3)), "week_start": "mon"},
            )
        ),
        "max_weekends": {"count": random.randint(0, 1), "out_of": pick((None, 2)), **who},
        "contract_hours": {"per": pick(("week", "month")), "tolerance": pick((0, 2, 5)), **who},
        "pattern": {
            "people": some(people, 1),
            "lines": ";".join(" ".join(random.choices([*shifts, "-", "?"], k=3)) for _ in range(2)),
            "starts": problem.period.date_of(random.randint(-8, min(1, days - 1))),
            "first_line": pick((1, 2)),
        },
        "max_shift_length": {"hours": pick((7.5, 8, 8.5)), **who},
        "min_rest": {"hours": pick((8, 11, 17, 30)), "after": some(shifts), **who},
        "banned_succession": {"after": some(shifts, 1), "then": some(shifts, 1), **who},
        "weekly_rest": {"hours": pick((24, 48, 70)), "weeks": pick((1, 1, 2)), **who},
        "max_consecutive_days": {"count": random.randint(1, 4), **who},
        "min_consecutive_days": {"count": random.randint(2, 4), **who},
        "min_days_off": {"count": random.randint(2, 3), **who},
        "max_days_off": {"count": random.randint(1, 3), **who},
        "max_consecutive_shifts": {"count": random.randint(1, 3), "shifts": some(shifts, 1), **who},
        "min_consecutive_shifts": {"count": random.randint(2, 3), "shifts": some(shifts, 1), **who},
        "rest_after_block": {"hours": pick((8, 24, 46, 70)), "shifts": some(shifts, 1), **who},
        "whole_weekends": who,
        "unavailable": when | who | clock,
        "time_off": when | who | clock,
        "must_work": when | who,
        "preference": {"wants": pick((True, False)), **when, **who},
        "pinned": {"person": pick(people), "on": pick(dates), "shift": pick(shifts)},
        "fairness": {
            "measure": pick(("shifts", "weekend_shifts", "night_shifts", "hours")),
            "by_contract": pick((True, False)),
            "allowed_gap": pick((0, 1)),
            "without_contract": len(people) > 2 and problem.people[0].contract_hours == 20,
        },
        "wage_budget": {"amount": pick((8, 16, 32)) * problem.people[0].hourly_pay, "per": per},
    }
    return KINDS[kind](weight=pick(weights), **fields[kind])


def with_lives(random, problem):
    """People may leave, turn 18, work few days a week, and have leave in and around the period."""
    on, days = problem.period.date_of, problem.period.days
    people = tuple(
        each.model_copy(
            update={
                "end_date": random.choice((None, None, on(random.randint(-1, days)))),
                "adult_from": random.choice((None, on(random.randint(0, days)))),
                "days_a_week": random.choice((2, 3, 5)),
            }
        )
        for each in problem.people
    )
    around = tuple(on(day) for day in (-3, -2, -1, days) if random.random() < 0.5)
    history = problem.history.model_copy(update={"leave": {"S1": around}})
    leave = KINDS["time_off"](people=("S1",), days=(str(on(random.randrange(days))),))
    return problem.model_copy(update={"people": people, "history": history}).with_rules(leave)


def dated(random, problem, rule):
    """Its dates may cut the period, or begin or end just outside it."""
    first, last = sorted(random.randint(-1, problem.period.days) for _ in range(2))
    dates = {"from_date": problem.period.date_of(first), "until_date": problem.period.date_of(last)}
    return rule.but(**dict(random.sample(sorted(dates.items()), random.randint(1, 2))))


def with_other_rota(random, problem):
    """People also work elsewhere, before, during and after the period."""
    busy = []
    for person, day in product(problem.people, range(-2, problem.period.days + 2)):
        if random.random() < 0.3:
            start = problem.period.moment(day, time(random.choice((2, 9, 17))))
            end, on = start + timedelta(hours=5), problem.period.date_of(day)
            busy.append(Busy(person=person.id, on=on, start=start, end=end, minutes=300))
    history = problem.history.model_copy(update={"busy": tuple(busy)})
    return problem.model_copy(update={"history": history})


def wishes(random, problem):
    """A pull on every cell, so that rules have something to hold back."""
    return [
        KINDS["preference"](
            people=(each.person,),
            days=(str(problem.period.date_of(each.day)),),
            shifts=(each.shift,),
            wants=random.random() < 0.7,
            weight=random.randint(1, 6),
        )
        for each in cells(problem)
    ]


def problem_with(random, kind):
    shapes = [s for s in SHAPES if kind not in ("pair", "anti_pair", "fairness") or s[0] > 1]
    problem = setting(random, random.choice(shapes))
    kinds = [kind, *random.sample(sorted(KINDS), 2)]
    rules = [rule(random, problem, each) for each in kinds]
    return problem.with_rules(*rules, *wishes(random, problem))
