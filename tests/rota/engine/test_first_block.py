from datetime import date, time

import pytest

from rota.engine.entities import History, Period, Person, Shift
from rota.engine.problem import Problem
from rota.engine.rules.cover import Coverage
from rota.engine.rules.runs import MinConsecutiveShifts
from rota.engine.solve import solve


@pytest.mark.parametrize("known_days", [0, 7])
def test_a_new_rota_does_not_open_with_a_single_night(known_days):
    problem = Problem(
        period=Period(start=date(2037, 9, 7), days=4),
        shifts=(Shift(id="night", start=time(19), end=time(7)),),
        people=(Person(id="S1"),),
        history=History(days=known_days),
    ).with_rules(Coverage(min=1, days=("mon",)), MinConsecutiveShifts(shifts=("night",), count=2))
    assert [each.day for each in solve(problem).roster] == [0, 1]
