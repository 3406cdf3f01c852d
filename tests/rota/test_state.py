"""What a page or a job is given follows the question, and not the rota's age."""

from datetime import UTC, date, datetime, time, timedelta
from random import Random

import pytest

from rota.engine.check import check
from rota.engine.entities import Assignment, Times
from rota.engine.periods import KEPT_DAYS
from rota.engine.rules import KINDS
from rota.services.problems import excerpt, problem_for
from rota.state import Publication, RotaState
from tests.rota.engine import tiny


def aged(random, problem, weeks):
    """A rota with so many weeks published before the problem's period."""
    published = []
    for week in range(-weeks, 0):
        period = problem.period.model_copy(
            update={"start": problem.period.date_of(7 * week), "days": 7}
        )
        cells = tiny.cells(problem.model_copy(update={"period": period}))
        roster = tuple(each for each in cells if random.random() < 0.6)
        now = datetime.now(UTC)
        published.append(
            Publication(period=period, shifts=problem.shifts, roster=roster, edition=1, at=now)
        )
    people = {each.id: each for each in problem.people}
    return RotaState(
        period=problem.period, shifts=problem.shifts, people=people, published=published
    )


def test_a_saved_state_loads_with_every_field_of_an_assignment():
    times = Times(start=time(9, 30), end=time(13))
    roster = (
        Assignment(person="S1", day=0, shift='a "late",\nshift', role="요리", times=times),
        Assignment(person="S2", day=1, shift="early"),
    )
    state = RotaState(drafts={date(2027, 3, 1): roster, date(2027, 3, 8): ()})
    loaded = RotaState.model_validate_json(state.model_dump_json())
    assert list(loaded.drafts.values()) == [roster, ()]
    assert hash(loaded.drafts[date(2027, 3, 1)]) == hash(roster)


def test_an_excerpt_holds_five_weeks_however_many_are_published():
    random = Random(0)
    problem = tiny.setting(random, (2, 4, 1))
    state, start = aged(random, problem, 26), problem.period.start
    old_leave = KINDS["time_off"](days=(str(start - timedelta(days=100)),))
    state.rules = {1: KINDS["min_rest"](hours=11), 2: old_leave}
    state.packs_complete = True
    near = excerpt(state, start, problem.period.last)
    assert (len(near.published), list(near.rules)) == (5, [1])
    assert problem_for(near, state.period, state.shifts) == problem_for(
        state, state.period, state.shifts
    )


LONG = [
    KINDS["hours"](max=20, average_weeks=17),
    KINDS["hours"](max=200, per="rolling", window_days=60),
    KINDS["max_weekends"](count=7, out_of=10),
    KINDS["fairness"](history_days=90),
]


@pytest.mark.parametrize("kind", [*(k for k in KINDS if not KINDS[k].private), *LONG], ids=str)
def test_no_rule_reads_further_than_it_says(kind):
    random = Random(str(kind))
    problem = tiny.setting(random, (2, 9, 1))
    state = aged(random, problem, 20)
    state.rules = {
        1: tiny.rule(random, problem, kind, [1]) if isinstance(kind, str) else kind.softened(1)
    }
    roster = tuple(each for each in tiny.cells(problem) if random.random() < 0.7)
    near, far = (problem_for(state, state.period, state.shifts, days) for days in (None, KEPT_DAYS))
    assert check(near, roster).objective == check(far, roster).objective
