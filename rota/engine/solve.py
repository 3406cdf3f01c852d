"""Solving. Everything here can take long, so only workers and commands call it."""

import time

from rota.engine.check import changes, check
from rota.engine.entities import Roster, in_order
from rota.engine.head_count import shortages
from rota.engine.least_wages import in_points, total_cost, with_wage_cost
from rota.engine.old_receipts import as_read_then, is_old
from rota.engine.problem import Baseline, Problem
from rota.engine.receipts import SOLVER, model_hash, receipt_for, roster_hash
from rota.engine.results import Receipt, Result, Verification
from rota.engine.search.instance import Instance
from rota.engine.search.strategy import warm_up
from rota.engine.search.threads import Cancelled, Progress, SearchResult, search
from rota.engine.search.warm_start import draft_cells


def solve(
    problem: Problem,
    *,
    seconds: float = 60,
    cancelled: Cancelled = None,
    progress: Progress = None,
    draft: Roster = (),
) -> Result:
    """The cheapest valid roster, a proof that there is none, or the best found in the time.

    It starts from `draft`, and keeps what it can of that at no extra cost.
    """
    if not (problem.baseline and problem.baseline.stay_close):  # A repair uses no compiled step.
        warm_up(problem, cancelled)
    began = time.monotonic()
    if progress and problem.point_worth:
        progress = in_points(problem, progress)
    instance = Instance(with_wage_cost(problem))
    start = draft_cells(instance.grid, draft) if draft else None
    if any(shortages(problem, instance.grid)):
        found = SearchResult("infeasible")
    else:
        found = search(instance, began, seconds, cancelled, progress, start)
    if problem.point_worth and found.roster is not None:
        found.verdict = check(problem, found.roster)
    roster, baseline = found.roster, problem.baseline
    if roster is not None and baseline and baseline.excuses:
        roster = in_order((*roster, *_worked_by_leavers(problem, baseline)))
    return Result(
        status=found.status,
        objective=found.objective,
        bound=None if problem.point_worth else found.bound,
        roster=roster,
        breaches=found.verdict.breaches if found.verdict else (),
        changes=changes(baseline.roster, roster) if baseline and roster is not None else None,
        cancelled=found.cancelled,
        receipt=receipt_for(problem, found.status, roster, found.objective, warm=start is not None),
        seconds=round(time.monotonic() - began, 3),
    )


def _worked_by_leavers(problem: Problem, baseline: Baseline) -> Roster:
    """The search knows only today's people, but these shifts stay on the record too."""
    people, shifts = {each.id for each in problem.people}, {each.id for each in problem.shifts}
    return tuple(
        each
        for each in baseline.roster
        if each.person not in people
        and each.shift in shifts
        and baseline.fixes(each.day, each.shift)
    )


def verify(
    problem: Problem, roster: Roster | None, receipt: Receipt, *, seconds: float = 60
) -> Verification:
    """Whether the receipt is true of this problem and roster. A proof is made again."""
    if model_hash(problem) != receipt.model_hash:
        return _no("The rules, people or shifts are not those that the receipt is for.")
    if receipt.roster_hash != (None if roster is None else roster_hash(roster)):
        return _no("The roster is not the one that the receipt is for.")
    findings = ["The model's hash matches."]
    if is_old(receipt):
        problem = as_read_then(problem)
        findings.append(
            "The receipt is from Handrail 0.1.0, so the rules are read as it read them."
        )
    if roster is not None:
        verdict = check(problem, roster)
        if not verdict.valid:
            return _no(f"The roster breaks a hard rule: {verdict.broken[0].text}")
        if verdict.objective != receipt.objective:
            return _no(f"The roster costs {verdict.objective}, not {receipt.objective}.")
        findings.append(f"The roster's hash matches. It is valid and costs {verdict.objective}.")
    if receipt.status == "timeout":
        truth = receipt_for(problem, "timeout", roster, receipt.objective).verifies
        return Verification(verified=True, findings=(*findings, truth))
    solved = solve(problem, seconds=seconds, draft=roster if roster and receipt.from_draft else ())
    again = solved.receipt
    if again.status == "timeout":
        return _no(*findings, f"{seconds:g} s was too short to make the proof again: allow more.")
    if problem.point_worth and roster is not None and solved.roster is not None:
        if total_cost(problem, solved.roster) < total_cost(problem, roster) - 1e-5:
            return _no(*findings, "Solving again costs less in points and wages together.")
    elif (again.status, again.objective) != (receipt.status, receipt.objective):
        cost = "" if again.objective is None else f" at {again.objective}"
        return _no(*findings, f"Solving again gives another answer: {again.status}{cost}.")
    findings.append(f"Solving again proves it {again.status}.")
    if again.roster_hash != receipt.roster_hash:
        if receipt.solver == SOLVER:
            return _no(*findings, "But this solver gives another roster of that cost.")
        findings.append(f"{SOLVER} is not the receipt's solver, and gives another as good.")
    return Verification(verified=True, findings=tuple(findings))


def _no(*findings: str) -> Verification:
    return Verification(verified=False, findings=findings)
