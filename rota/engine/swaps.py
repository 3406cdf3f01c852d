"""Swaps, judged by the plain checker on the exact roster that would be saved.

`questions.swap_with_changes` answers whether one that fails here could be had with other changes.
"""

from collections.abc import Iterator

from handrail.i18n import gettext as _
from rota.engine.check import DECIMALS, check, newly_broken
from rota.engine.entities import Assignment, Roster, in_order
from rota.engine.grid import Grid
from rota.engine.problem import Problem
from rota.engine.results import Breach, Swap, SwapVerdict, Verdict


def check_swap(problem: Problem, roster: Roster, swap: Swap) -> SwapVerdict:
    """Legal if it breaks no hard rule that `roster` did not already break as badly."""
    grid = problem.grid()
    return _judge(problem, grid, roster, check(problem, roster, grid), swap)


def check_claim(problem: Problem, roster: Roster, claim: Assignment) -> tuple[Breach, ...]:
    """The hard rules that taking an open shift would break."""
    if held(roster, claim):
        return (_refusal(claim, _("%(person)s already works that %(shift)s shift.")),)
    return newly_broken(check(problem, roster), check(problem, (*roster, claim)))


def find_swaps(
    problem: Problem, roster: Roster, give: Assignment, *, from_day: int = 0
) -> Iterator[SwapVerdict]:
    """The legal swaps of one shift: handovers, then exchanges, the nearest day first.

    Each costs one check of the roster, so take only as many as will be shown.
    """
    grid = problem.grid()
    before, give = check(problem, roster, grid), held(roster, give) or give
    swaps = [Swap(give=give, to=each.id) for each in grid.people if each.id != give.person]
    others = [each for each in roster if each.person != give.person and each.day >= from_day]
    others.sort(key=lambda each: abs(each.day - give.day))
    swaps += [Swap(give=give, to=each.person, take=each) for each in others]
    for swap in swaps:
        if not misfits(roster, swap):
            verdict = _judge(problem, grid, roster, before, swap)
            if verdict.legal:
                yield verdict


def held(roster: Roster, wanted: Assignment) -> Assignment | None:
    """That person's assignment to that shift, in whichever role and at whichever times."""
    return next((each for each in roster if each.place == wanted.place), None)


def exchange(grid: Grid, roster: Roster, swap: Swap) -> tuple[Roster, Roster]:
    """As `moves`, with the role and the times, which go with the shift to its new holder."""
    going, coming = [], []
    for old, new in zip(*moves(swap), strict=True):
        going.append(own := held(roster, old) or old)
        role = grid.role_of(own.person, own.role) or grid.role_of(new.person, None)
        coming.append(own.model_copy(update={"person": new.person, "role": role or None}))
    return tuple(going), tuple(coming)


def moves(swap: Swap) -> tuple[Roster, Roster]:
    """Who leaves which shift, and who joins which. Compare these by `place`."""
    given = swap.give.model_copy(update={"person": swap.to})
    if swap.take is None:
        return (swap.give,), (given,)
    taken = swap.take.model_copy(update={"person": swap.give.person})
    return (swap.give, swap.take), (given, taken)


def misfits(roster: Roster, swap: Swap) -> tuple[Breach, ...]:
    """Why the swap makes no sense on this roster, whatever the rules."""
    going, coming = moves(swap)
    absent = _("%(person)s does not work that %(shift)s shift.")
    present = _("%(person)s already works that %(shift)s shift.")
    found = [_refusal(each, absent) for each in going if not held(roster, each)]
    found += [_refusal(each, present) for each in coming if held(roster, each)]
    if swap.take and swap.take.person != swap.to:
        text = _("%(person)s cannot give that %(shift)s shift.")
        found.append(_refusal(swap.take.model_copy(update={"person": swap.to}), text))
    return tuple(found)


def _judge(
    problem: Problem, grid: Grid, roster: Roster, before: Verdict, swap: Swap
) -> SwapVerdict:
    if broken := misfits(roster, swap):
        return SwapVerdict(swap=swap, legal=False, roster=roster, broken=broken)
    going, coming = exchange(grid, roster, swap)
    saved = in_order((*(set(roster) - set(going)), *coming))
    after = check(problem, saved, grid)
    broken = newly_broken(before, after)
    extra = round(after.objective - before.objective, DECIMALS)
    return SwapVerdict(swap=swap, legal=not broken, roster=saved, broken=broken, extra_cost=extra)


def _refusal(each: Assignment, text: str) -> Breach:
    return Breach(
        rule=None,
        hard=True,
        text=text % {"person": each.person, "shift": each.shift},
        amount=1,
        cost=0,
        people=(each.person,),
        days=(each.day,),
        shifts=(each.shift,),
    )
