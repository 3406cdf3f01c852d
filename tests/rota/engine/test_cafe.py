import pytest

from rota.demo.cafe import cafe
from rota.engine.check import check
from rota.engine.entities import Assignment
from rota.engine.explain import explain
from rota.engine.packs import PACKS
from rota.engine.results import Swap
from rota.engine.rules.presence import Pinned, TimeOff
from rota.engine.solve import solve, verify
from rota.engine.swaps import check_swap, find_swaps
from rota.engine.what_if import swap_with_changes, try_rule, why_not
from tests.rota.engine.helpers import FRIDAY_OFF, repair


def friday(person, shift):
    return Assignment(person=person, day=4, shift=shift)


def test_the_week_is_optimal_at_28_42(listed):
    result = solve(cafe())
    assert (result.status, result.objective, result.bound) == ("optimal", 28.42, 28.42)
    assert len(result.roster) == 42
    assert check(cafe(), listed).objective == 28.42


def test_a_friday_off_makes_six_rules_clash_and_five_enough_alone():
    problem = cafe().with_rules(FRIDAY_OFF)
    assert solve(problem).status == "infeasible"
    conflict = explain(problem, seconds=60)
    rules = {each.rule: each for each in conflict.rules}
    assert conflict.minimal
    assert set(rules) in ({4, 5, 7, 25, 26, 34}, {4, 5, 8, 25, 26, 34})
    assert {number for number in rules if rules[number].enough_alone} == {4, 5, 25, 26, 34}
    (doubled,) = set(rules) & {7, 8}
    assert rules[doubled].blocked_by == (15 - doubled,)
    assert all(each.days == (4,) for each in conflict.rules)
    assert (rules[34].relaxation.objective, rules[34].relaxation.optimal) == (28.42, True)


def test_it_finds_the_longest_rest_that_would_do():
    problem = cafe().with_rules(
        Pinned(person="S1", on=cafe().period.date_of(0), shift="close"),
        Pinned(person="S1", on=cafe().period.date_of(1), shift="open"),
    )
    rest = next(each for each in explain(problem, seconds=60).rules if each.rule == 8).relaxation
    assert rest.text == "This would do: Everyone gets at least 5 hours of rest between shifts."
    assert rest.smallest


def test_a_week_that_works_has_no_conflict_and_no_time_claims_nothing():
    assert explain(cafe(), seconds=60).status == "feasible"
    assert explain(cafe().with_rules(FRIDAY_OFF), cancelled=lambda: True).status == "timeout"


def test_a_conflict_cut_short_is_not_called_minimal():
    problem, answers = cafe().with_rules(FRIDAY_OFF), []
    for allowed in (2**power for power in range(11)):
        calls = iter(range(allowed))
        answers.append(
            explain(problem, seconds=60, cancelled=lambda c=calls: next(c, None) is None)
        )
    found = [each for each in answers if each.status == "infeasible"]
    assert {each.minimal for each in found} == {False, True}
    assert all(len(each.rules) == 6 for each in found if each.minimal)


def test_33_of_the_378_handovers_are_legal(listed):
    problem = cafe()
    swaps = [Swap(give=e, to=p.id) for e in listed for p in problem.people if p.id != e.person]
    assert len(swaps) == 378
    assert sum(check_swap(problem, listed, swap).legal for swap in swaps) == 33


def test_every_swap_found_leaves_a_valid_roster(listed):
    found = list(find_swaps(cafe(), listed, friday("S4", "close")))
    assert any(each.swap.take for each in found)
    assert all(check(cafe(), each.roster).valid for each in found)


def test_a_swap_that_needs_other_changes_is_a_separate_answer(listed):
    swap = Swap(give=friday("S1", "close"), to="S2")
    assert {each.rule for each in check_swap(cafe(), listed, swap).broken} >= {7, 8}
    trial = swap_with_changes(cafe(), listed, swap, seconds=60)
    assert (trial.possible, trial.fewest) == ("yes", True)
    assert trial.changes.count > 0
    assert friday("S2", "close") in trial.roster
    assert friday("S1", "close") not in trial.roster
    assert check(cafe(), trial.roster).valid
    assert swap_with_changes(cafe(), listed, swap, from_day=5).possible == "no"


def test_why_not_names_the_blocking_rule_or_the_price(listed):
    blocked = why_not(cafe(), listed, friday("S3", "close"), seconds=60)
    assert [each.rule for each in blocked.conflict.rules] == [27]
    priced = why_not(cafe(), listed, Assignment(person="S1", day=0, shift="close"), seconds=60)
    assert (priced.possible, priced.least_extra_cost, priced.least_proved) == ("yes", 2, True)


def test_time_off_is_refused_with_the_rules_that_block_it(listed):
    trial = try_rule(cafe(), FRIDAY_OFF.softened(8), listed, seconds=60)
    assert trial.possible == "no"
    assert {each.rule for each in trial.conflict.rules} - {7, 8} == {4, 5, 25, 26}


def test_an_illness_changes_one_shift(listed):
    ill = cafe().with_rules(TimeOff(people=("S8",), days=("2026-09-09",)))
    result = repair(ill, listed, from_day=2)
    assert result.status == "optimal"
    assert result.changes.removed == (Assignment(person="S8", day=2, shift="mid"),)
    assert result.changes.count == 1


def test_a_receipt_verifies_whatever_order_things_were_typed_in():
    problem, result = cafe(), solve(cafe())
    turned = problem.model_copy(update={"people": problem.people[::-1]})
    assert verify(turned, result.roster, result.receipt).verified


def test_a_receipt_fails_for_another_model_roster_or_claim(listed):
    result = solve(cafe())
    assert not verify(cafe().with_rules(without=[24]), result.roster, result.receipt).verified
    assert not verify(cafe(), result.roster[1:], result.receipt).verified
    for lie in ({"objective": 20.0}, {"status": "infeasible"}):
        assert not verify(cafe(), result.roster, result.receipt.model_copy(update=lie)).verified


@pytest.mark.parametrize("pack", ["uk_adult", "eu"])
def test_the_cafe_can_keep_an_adult_pack(pack):
    assert solve(cafe().with_rules(*PACKS[pack].rules_for())).status == "optimal"


def test_the_under_18_pack_keeps_someone_off_the_close():
    result = solve(cafe().with_rules(*PACKS["uk_under_18"].rules_for(("S7",))))
    assert result.status == "optimal"
    assert not [each for each in result.roster if (each.person, each.shift) == ("S7", "close")]
