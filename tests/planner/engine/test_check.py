from dataclasses import replace

import pytest

from planner.engine.answers import Place, Schedule
from planner.engine.catalogue import Catalogue, Course, Group, Track
from planner.engine.check import assumptions, dependents, faults_of_adding, violations
from planner.engine.check_schedule import faults_of_schedule
from planner.engine.metrics import measure
from planner.engine.plan import Goal, Plan
from planner.engine.rules import from_json, to_json

A, B, C, D = ({"course": code} for code in "ABCD")


def catalogue(rule=None, **fields):
    """A to D have no rules. X has the one given."""
    courses = {code: Course(code, code, 6, ("S1", "S2")) for code in "ABCDX"}
    courses["X"] = replace(courses["X"], requires=from_json(rule), **fields)
    return Catalogue("Test", courses, {}, ("S1", "S2"), credit_cap=12, term_count=4)


def adding_x(cat, term, **planned):
    return faults_of_adding(cat, Plan.on(cat, planned), "X", term)


def test_every_fault_comes_at_once_with_its_remedy():
    faults = adding_x(catalogue(A, terms=("S2",), excludes=("B",)), 3, B=3, C=3)
    assert {fault.rule: fault.remedy for fault in faults} == {
        "term_offered": "It runs in term 2 or 4.",
        "prerequisite": "First plan A before term 3, or take X later.",
        "credit_cap": (
            "Free 6 credits there (it holds B, C), "
            "or try term 2 or 4, where it runs and there is room."
        ),
        "exclusion": "Remove B, or do without X.",
    }


@pytest.mark.parametrize("term", [-1, 0, 5])
def test_a_term_outside_the_plan_gets_the_range(term):
    assert [f.remedy for f in adding_x(catalogue(), term)] == ["Choose a term from 1 to 4."]


def test_only_the_unmet_part_of_a_rule_is_asked_for():
    [fault] = adding_x(catalogue({"all": [{"any": [A, B]}, {"any": [C, D]}]}), 2, A=1, B=1)
    assert fault.reason == "X in term 2 still needs C or D."


@pytest.mark.parametrize(
    ("rule", "allowed"),
    [(A, [1]), ({"coreq": "A"}, [1, 2]), ({"coreq": "A", "strict": True}, [2])],
)
def test_each_kind_of_requisite_has_its_own_timing(rule, allowed):
    assert [t for t in (1, 2, 3) if not adding_x(catalogue(rule), 2, A=t)] == allowed


def test_an_exclusion_works_both_ways():
    cat = catalogue(excludes=("A",))
    assert [f.rule for f in faults_of_adding(cat, Plan.on(cat, {"X": 1}), "A", 2)] == ["exclusion"]


def test_an_equivalent_stands_in_only_where_the_catalogue_says_so():
    cat = catalogue({"course": "OLD"})
    cat = replace(
        cat, courses={**cat.courses, "A": replace(cat.courses["A"], equivalents=("OLD",))}
    )
    assert "The catalogue has no OLD." in adding_x(cat, 2, A=1)[0].reason
    assert adding_x(replace(cat, use_equivalents=True), 2, A=1) == []


@pytest.mark.parametrize(
    ("rule", "depends"),
    [(A, True), ({"any": [A, B]}, False), ({"credits": 12}, True), (C, False)],
)
def test_a_course_is_depended_on_only_if_its_removal_breaks_something(rule, depends):
    cat = catalogue(rule)
    faults = dependents(cat, Plan.on(cat, {"A": 1, "B": 1, "X": 2}), "A")
    assert [fault.courses for fault in faults] == [("X",)] * depends


def test_a_plan_outlives_an_edit_of_its_catalogue():
    cat = catalogue(A)
    found = violations(cat, Plan.on(cat, {"GONE": 1, "B": 1, "X": 2}))
    assert {code: faults[0].rule for code, faults in found.items()} == {
        "GONE": "unknown_course",
        "X": "prerequisite",
    }


def test_an_assumption_is_shown_only_when_it_is_leaned_on():
    cat = catalogue({"any": [{"assumed": "consent"}, A]})
    assert assumptions(cat, Plan.on(cat, {"X": 2}), ["X"]) == ["X: consent"]
    assert assumptions(cat, Plan.on(cat, {"A": 1, "X": 2}), ["X"]) == []


def counting(**slots):
    return {"T": tuple(Place(code, 0, slot) for code, slot in slots.items())}


@pytest.mark.parametrize(
    ("schedule", "broken"),
    [
        (Schedule({"A": 1, "B": 1}, counting(A=0, B=1)), []),
        (Schedule({"A": 1}, counting(A=0, B=1)), ["track"]),
        (Schedule({"A": 1, "C": 1}, counting(A=0, C=0)), ["track"]),
        (Schedule({"A": 1, "D": 1}, counting(A=0, D=1)), ["track"]),
        (Schedule({"A": 1, "B": 1}, counting(A=0, B=1), {1: 6}), ["credit_cap"]),
    ],
)
def test_a_schedule_cannot_claim_what_it_does_not_hold(schedule, broken):
    cat = replace(catalogue(), filler_credits=6)
    goal = Goal((Track("T", "T", (Group("Core", 12, (("A", "C"), ("B",))),)),))
    assert {f.rule for f in faults_of_schedule(cat, Plan.on(cat), goal, schedule)} == set(broken)


def complexity(cat):
    return {code: each.complexity for code, each in measure(cat).items()}


def test_complexity_is_blocking_plus_delay_even_through_a_cycle():
    cat = catalogue({"all": [A, B]})
    assert complexity(cat) == {"A": 3, "B": 3, "C": 1, "D": 1, "X": 2}
    looped = {**cat.courses, "B": replace(cat.courses["B"], requires=from_json({"coreq": "X"}))}
    assert complexity(replace(cat, courses=looped)) == {"A": 5, "B": 4, "C": 1, "D": 1, "X": 4}


def test_every_kind_of_rule_survives_json():
    parts = [
        {"course": "A", "min_mark": 65},
        {"coreq": "B", "strict": True},
        {"assumed": "consent"},
    ]
    credits = [{"credits": 6}, {"credits": 6, "from": ["A*"]}]
    tree = {"all": [{"at_least": 2, "of": parts}, {"any": credits}, {"coreq": "C"}]}
    assert to_json(from_json(tree)) == tree


@pytest.mark.parametrize(
    "tree",
    [
        "A",
        [A],
        {},
        {"all": []},
        {"any": [None]},
        {"course": 3},
        {"course": "A", "coreq": "B"},
        {"coreq": "A", "strict": "yes"},
        {"credits": -1},
        {"credits": True},
        {"credits": 6, "from": "A*"},
        {"at_least": 2, "of": [A]},
    ],
)
def test_a_malformed_rule_is_named(tree):
    with pytest.raises(ValueError, match="is not a requirement"):
        from_json(tree)
