"""How sure each course of a plan is: earned, in progress, planned or unverified."""

from collections.abc import Collection, Iterable, Mapping
from typing import Literal, TypeAlias

from django.utils import timezone
from django.utils.translation import pgettext

from handrail.actions import Viewer
from planner.engine.check import assumptions, violations
from planner.services.context import PlanContext
from planner.services.grants import what_ifs
from planner.state import PlanState

Stage: TypeAlias = Literal["earned", "in_progress", "planned", "unverified"]


def stage_names() -> dict[Stage, str]:
    return {
        "earned": pgettext("course", "Earned"),
        "in_progress": pgettext("course", "In progress"),
        "planned": pgettext("course", "Planned"),
        "unverified": pgettext("course", "Unverified"),
    }


def stages(viewer: Viewer[PlanState], context: PlanContext) -> dict[str, Stage]:
    doubted = {each.course for each in what_ifs(viewer)}
    doubted |= violations(context.catalogue, context.plan).keys()
    return {code: _stage(context, code, doubted) for code in context.plan.courses}


def _stage(context: PlanContext, code: str, doubted: Collection[str]) -> Stage:
    plan, state = context.plan, context.state
    term = plan.courses[code]
    if code in state.courses and state.courses[code].completed:
        return "earned"
    if code in doubted or assumptions(context.catalogue, plan, [code]):
        return "unverified"
    if term == 0:
        return "earned"
    if days := plan.dates(context.catalogue, term):
        today = timezone.localdate()
        return "unverified" if days[1] < today else "in_progress" if days[0] <= today else "planned"
    if term < state.current_term or term < plan.first_open_term - 1:
        return "unverified"  # Its term is over, and it has no result.
    begun = term < plan.first_open_term or term == state.current_term > 1
    return "in_progress" if begun else "planned"


def by_stage(codes: Iterable[str], found: Mapping[str, Stage]) -> dict[Stage, list[str]]:
    """The stages that these courses are at, the surest first."""
    codes = list(codes)
    every = {stage: [c for c in codes if found.get(c) == stage] for stage in stage_names()}
    return {stage: some for stage, some in every.items() if some}


def credits_by_stage(context: PlanContext, found: Mapping[str, Stage]) -> dict[Stage, float]:
    totals: dict[Stage, float] = dict.fromkeys(stage_names(), 0)
    totals["earned"] += context.plan.transfer_credits
    for code in found.keys() - context.plan.exempt:
        totals[found[code]] += context.catalogue.credits(code)
    return totals
