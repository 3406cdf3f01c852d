"""When cover cannot be met: the roster with the fewest gaps, and the list for an agency."""

import datetime as dt

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import BaseModel

from handrail.actions import Answer, Call, Input, Next, Refusal, Viewer, When
from handrail.actions.pagination import WhichPage, paginate_lines
from rota import tasks
from rota.actions.solving import (
    TimeLimit,
    check_can_solve,
    infeasible_problem,
    is_infeasible,
    solve_input,
)
from rota.engine.check import changes
from rota.engine.entities import Roster
from rota.engine.gaps import accepting
from rota.engine.problem import Problem
from rota.engine.results import FewestGaps
from rota.engine.rules.cover import Coverage
from rota.events.rosters import DraftEdited, RepairDrafted
from rota.formats import wording
from rota.replies.summary import Summary, conclude
from rota.services import gaps, wages
from rota.services.drafts import draft_of
from rota.services.repairing import Run, split
from rota.services.rules import add_rules, set_rule
from rota.state import RotaState
from rota.workbench import rota


def _cover_may_be_at_fault(viewer: Viewer[RotaState]) -> bool:
    rules = viewer.state.rules.values()
    outcome = viewer.state.outcome and draft_of(viewer.state).outcome
    no_roster = is_infeasible(viewer) or bool(outcome and outcome.objective is None)
    return no_roster and any(isinstance(r, Coverage) and r.hard and r.min for r in rules)


class WithGaps(Summary):
    fewest: bool
    """Whether it is proved that no roster has fewer gaps."""
    gaps: list[str]


@rota.action(
    gettext_lazy("Find the roster with the fewest gaps"),
    writes=True,
    approval=True,
    when=[
        When[RotaState](
            _cover_may_be_at_fault,
            gettext_lazy("It exists only while the last solve has no roster, under hard cover."),
        )
    ],
    text_says_all=True,
)
def solve_with_gaps(call: Call[RotaState], args: TimeLimit) -> Answer[WithGaps]:
    """When cover cannot be met, make the draft that keeps every other hard rule and leaves the
    fewest gaps, and list them for an agency. After a repair of other periods, it also eases cover
    on the dates of the gaps. Only where pay is used does it need the manager's approval."""
    check_can_solve(call)
    problem, run = infeasible_problem(call)
    found = call.compute(tasks.fewest_gaps, solve_input(call, problem, args.seconds))
    if found.roster is None:
        raise _no_roster(found)
    fewest = found.status == "optimal"
    if run:
        _keep_repair(call, problem, run, found.roster)
    else:
        _keep(call, found.roster)
    lines = [str(each) for each in gaps.gaps(call)]
    claim = gaps.claim(fewest=fewest) if lines else _("There is no gap in cover.")
    wages.confirm_result(call, [claim, *lines])
    listed = wording.truncated([f"- {line}" for line in lines], 500)
    answer = conclude(call, claim, *listed, *([_eased()] if run else []))
    return Answer(
        answer.text, WithGaps(**dict(answer.data), fewest=fewest, gaps=lines), answer.next
    )


def _keep(call: Call[RotaState], roster: Roster) -> None:
    made = changes(call.state.draft, roster)
    call.record(DraftEdited(period=call.state.period, changes=made))


def _keep_repair(call: Call[RotaState], problem: Problem, run: Run, roster: Roster) -> None:
    """A repair is held only while it keeps the rules, so its gaps are accepted at once."""
    others = draft_of(call.state).repaired
    drafts = {each.period.start: each.roster for each in (*others, *split(run, roster))}
    _ease(call, problem, roster)
    call.record(RepairDrafted(drafts=drafts))


def _ease(call: Call[RotaState], problem: Problem, roster: Roster) -> list[int]:
    numbers = []
    for number, rules in accepting(problem, roster).items():
        numbers += [set_rule(call, rules[0], number), *add_rules(call, rules[1:])]
    return numbers


def _eased() -> str:
    return _(
        "Cover is eased on the dates of the gaps only. They stay listed until they are filled."
    )


def _no_roster(found: FewestGaps) -> Refusal:
    if found.status == "infeasible":
        reason = _("Gaps would not help: the other hard rules clash even with no cover.")
        return Refusal.of("infeasible", reason, _("Explain the clash, and relax one of them."))
    reason = _("Time ran out before any roster was found.")
    return Refusal.of("timeout", reason, _("Allow more seconds."))


class ListedGap(BaseModel):
    start: dt.datetime
    end: dt.datetime
    shift: str
    role: str
    skill: str
    people: int


class Gaps(BaseModel):
    total: int
    gaps: list[ListedGap]


@rota.action(
    gettext_lazy("List the gaps"),
    writes=False,
    when=[
        When[RotaState](
            lambda viewer: bool(gaps.gaps(viewer)), gettext_lazy("There is no gap in cover.")
        )
    ],
    text_says_all=True,
)
def list_gaps(call: Call[RotaState], args: WhichPage) -> Answer[Gaps]:
    """List where the draft, or another published period, is short of cover, as an agency needs it:
    when, how many people, and in which role or with which skill."""
    found = gaps.gaps(call)
    page = paginate_lines([str(each) for each in found], args.page, 1400)
    listed = [ListedGap.model_validate(each, from_attributes=True) for each in found[page.span]]
    why = _("If the manager will publish it with these gaps.")
    steps = [Next(tool="accept_gaps", why=why)] if gaps.block_publishing(call) else []
    return Answer("\n".join([*page.items, page.note]), Gaps(total=len(found), gaps=listed), steps)


@rota.action(
    gettext_lazy("Accept these gaps"),
    writes=True,
    when=[
        When[RotaState](
            gaps.block_publishing,
            gettext_lazy("It needs a draft that is short of hard cover, and breaks no other rule."),
        )
    ],
    text_says_all=True,
)
def accept_gaps(call: Call[RotaState], args: Input) -> Answer[Summary]:
    """Let the draft be published with its gaps, if the manager says so. Cover is eased on those
    dates only. The gaps stay listed, and staff can claim them."""
    numbers = _ease(call, gaps.problem_now(call), call.state.draft)
    _keep(call, call.state.draft)
    return conclude(call, _eased(), rule_ids=numbers)
