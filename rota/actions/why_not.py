"""Why someone is not on a shift."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from handrail.actions import Answer, Call, When
from rota import tasks
from rota.actions.arguments import Slot, assignment_of
from rota.engine.results import WhyNot
from rota.engine.swaps import held
from rota.engine.wording import number
from rota.formats import counts, wording
from rota.replies import conflicts
from rota.replies.summary import breach_line
from rota.services.drafts import days_gone, draft_of
from rota.state import RotaState
from rota.workbench import rota

DRAFTED = When[RotaState](lambda viewer: bool(viewer.state.draft), gettext_lazy("Solve first."))


@rota.action(gettext_lazy("Why not?"), writes=False, when=[DRAFTED], text_says_all=True)
def why_not(call: Call[RotaState], args: Slot) -> Answer[WhyNot]:
    """Say why a person is not on a shift of the draft: the rules that block it, or what it would
    cost and what else would have to change. It changes nothing."""
    state, wanted = call.state, assignment_of(call.state, args)
    what = wording.slot(state.period, wanted)
    if (own := held(state.draft, wanted)) and wanted.role in (None, own.role):
        return Answer(
            _("%(person)s already works %(what)s.") % {"person": wanted.person, "what": what},
            WhyNot(possible="yes", extra_cost=0),
        )
    gone = days_gone(state, state.period, call.now) if state.publication else 0
    question = tasks.WhyNotInput(
        problem=draft_of(state).problem, roster=state.draft, wanted=wanted, from_day=gone
    )
    answer = call.compute(tasks.why_not, question).model_copy(update={"roster": None})
    direct = wording.truncated([f"- {breach_line(each)}" for each in answer.direct], 400)
    if answer.possible == "no":
        rules = wording.truncated(conflicts.blocking(answer.conflict), 1100)
        lines = [
            _("No valid roster has %(person)s on %(what)s. What blocks it:")
            % {"person": wanted.person, "what": what},
            *(rules or direct),
        ]
    else:
        if answer.possible == "unknown":
            lead = _("Time ran out before it was known whether %(person)s could work %(what)s.") % {
                "person": wanted.person,
                "what": what,
            }
        else:
            lead = _("%(person)s could work %(what)s.") % {"person": wanted.person, "what": what}
        lines = [lead, *_price(state, answer)]
        lines += [_("Only adding them would break:"), *direct] if direct else []
    lines += [_("The wage budget was not counted.")] if state.budget else []
    lines += [_("Wages were not counted.")] if state.point_worth else []
    return Answer("\n".join(lines), answer)


def _price(state: RotaState, answer: WhyNot) -> list[str]:
    lines = []
    if answer.least_extra_cost is not None:
        cost = _more(answer.least_extra_cost)
        if answer.least_proved:
            lines.append(_("The best roster with that has %(cost)s.") % {"cost": cost})
        else:
            lines.append(_("The best roster found with that has %(cost)s.") % {"cost": cost})
    if answer.changes is not None and answer.extra_cost is not None:
        others, cost = counts.other_changes(answer.changes.count), _more(answer.extra_cost)
        lines.append(
            _("With %(others)s to the draft, it has %(cost)s.") % {"others": others, "cost": cost}
        )
        lines += [] if answer.fewest else [_("Time ran out, so fewer changes may do.")]
        lines += wording.truncated(wording.changes(state.period, answer.changes, state.shifts), 500)
    return lines


def _more(cost: float) -> str:
    if not round(cost, 2):
        return _("the same penalty points")
    points = number(abs(cost))
    return (
        _("%(points)s more penalty points") % {"points": points}
        if cost > 0
        else _("%(points)s fewer penalty points") % {"points": points}
    )
