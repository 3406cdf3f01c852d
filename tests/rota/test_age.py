"""What keeps an old rota quick must never change an answer."""

from datetime import date, timedelta

import pytest

from rota.engine.rules.amounts import MinShifts
from rota.engine.rules.presence import Pinned, TimeOff, Unavailable
from rota.services import problems, rule_index
from rota.state import RotaState
from tests.rota.cast import MON, MONDAY, Cafe


def day(number):
    return MONDAY + timedelta(days=number)


def leave(person, *numbers):
    return TimeOff(people=(person,), days=tuple(str(day(each)) for each in numbers))


def reloaded(state):
    return RotaState.model_validate_json(state.model_dump_json())


def test_packed_rules_keep_their_order_and_every_change():
    state = reloaded(RotaState(rules={n: leave("S1", n) for n in range(200, 0, -1)}))
    other = reloaded(state)
    state.rules[70] = leave("S2", 70)
    del state.rules[3]

    assert list(reloaded(state).rules.items()) == list(state.rules.items())
    assert (other.rules[70], len(other.rules)) == (leave("S1", 70), 200)
    assert state.model_dump(mode="json")["rules"]["70"]["people"] == ["S2"]
    assert rule_index.absences_of(state, "S2") == [leave("S2", 70)]
    assert rule_index.absences_of(other, "S2") == []


@pytest.mark.parametrize(
    "rule",
    [
        leave("S1", 3, 1),
        Unavailable(days=(MON, "tue")),
        Unavailable(days=("fri",), until_date=day(2)),
        Unavailable(),
        Pinned(person="S1", on=day(2), shift="open"),
        MinShifts(count=1, until_date=day(1)),
    ],
)
def test_the_index_leaves_out_exactly_the_rules_that_have_expired(rule):
    state = RotaState(rules={1: rule}, packs_complete=True)
    for start in (date.min, *map(day, range(-1, 6))):
        assert bool(rule_index.rules_from(state, start)) == bool(rule.carried(start)), start


@pytest.mark.parametrize(("rules", "checks"), [((), 0), ((MinShifts(count=1),), 1)])
def test_leave_in_another_week_is_checked_again_only_if_a_rule_reads_it(
    db, monkeypatch, rules, checks
):
    state, made, check = Cafe().published().manager.state, [], problems.check
    kept = [*(each for each in state.rules.values() if not each.reads_leave), *rules]
    state.rules = dict(enumerate(kept, 1))
    problems.cached_verdict(state, state.publication, None)
    monkeypatch.setattr(problems, "check", lambda *given: made.append(1) or check(*given))

    state.rules[100] = leave("S4", 20)
    problems.cached_verdict(state, state.publication, None)
    assert len(made) == checks

    state.rules[101] = leave("S4", 0)
    verdict = problems.cached_verdict(state, state.publication, None)
    assert 101 in [each.rule for each in verdict.broken]
