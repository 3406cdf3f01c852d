"""The courses that a student has skipped, and that a later course has made pointless."""

from dataclasses import replace

from planner.engine.catalogue import Catalogue
from planner.engine.check import missing
from planner.engine.plan import Plan
from planner.engine.rules import Prerequisite, leaves


def superseded(catalogue: Catalogue, plan: Plan) -> dict[str, int]:
    """Each with the term from which it is pointless: that of a planned course that it leads to.

    With credit for Calculus II, these are Calculus I and what that needs in turn.
    """
    strict, since = replace(plan, strict=True), dict[str, int]()
    for held, term in sorted(plan.courses.items(), key=lambda item: item[1]):
        queue = [held]
        for code in queue:
            rule = catalogue.courses[code].requires if code in catalogue.courses else None
            for leaf in leaves(missing(catalogue, strict, rule, plan.end)):
                for skipped in (
                    catalogue.stand_ins(leaf.code) if isinstance(leaf, Prerequisite) else ()
                ):
                    if skipped not in since and skipped not in plan.courses:
                        since[skipped] = term
                        queue.append(skipped)
    return since
