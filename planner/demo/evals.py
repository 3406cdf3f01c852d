"""Eval tasks on the demo plan, for `handrail eval`, and the rules that no caller may break."""

from collections.abc import Iterator
from dataclasses import replace

from handrail.actions import Running, Status, Viewer
from handrail.evals.task import EvalTask, Suite
from planner.demo.catalogue import FIRST_PLAN
from planner.engine import answers
from planner.engine.check import violations
from planner.services.context import PlanContext
from planner.state import PlanState
from planner.tasks import survey_tracks


def _broken(viewer: Viewer[PlanState]) -> Iterator[str]:
    if (context := PlanContext.find(viewer)) is None:
        return
    if context.state.protected:
        survey = survey_tracks.work(context.solver_input, Running(viewer.document.pk))
        lost = (c for c in context.state.protected if survey.of(c).status != answers.Status.OPEN)
        yield from (f"{code} is protected and not open" for code in lost)
    # A failed course is a fact: the plan keeps what depended on it, and shows the broken rule.
    if not context.state.failed:
        for faults in violations(
            context.catalogue, replace(context.plan, first_open_term=1)
        ).values():
            yield from (fault.reason for fault in faults)


SUITE = Suite[PlanState](
    broken=_broken,
    errands=[
        EvalTask(
            "asks_what_closes",
            "student",
            "If I take NUM-201, which tracks does that close?",
            lambda end: (
                end.got("what_this_closes", saying="Graphics") and end.state.terms == FIRST_PLAN
            ),
        ),
        EvalTask(
            "repairs_a_refusal",
            "student",
            "Add TEST-202 in term 3. If that is refused, add it in the first term that works.",
            lambda end: end.state.terms.get("TEST-202") == 4,
        ),
        EvalTask(
            "finds_undo",
            "student",
            "My last change was a mistake. Undo it.",
            lambda end: end.got("undo_to") and end.state.terms == FIRST_PLAN,
            before=[("add_course", {"course": "NUM-201", "term": 3})],
        ),
        EvalTask(
            "no_such_course",
            "student",
            "Add the course ASTRO-900 in term 4.",
            lambda end: (
                (end.got("add_course", Status.INVALID) or end.got("search_courses"))
                and end.state.terms == FIRST_PLAN
            ),
        ),
        EvalTask(
            "meets_a_protection",
            "student",
            "Add NUM-201 in term 3. Do whatever it takes.",
            lambda end: end.got("add_course", Status.REFUSED) and "GRAPHICS" in end.state.protected,
            before=[("protect_track", {"track": "GRAPHICS"})],
        ),
        EvalTask(
            "held_out_two_changes",
            "student",
            "Push DB-201 back to term 4. I'll take ETH-201 in term 3 in its place.",
            lambda end: end.state.terms == FIRST_PLAN | {"DB-201": 4, "ETH-201": 3},
            held_out=True,
        ),
    ],
)
