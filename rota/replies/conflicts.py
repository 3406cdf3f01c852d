"""Wording a conflict between rules."""

from collections import Counter
from dataclasses import dataclass

from django.utils.translation import gettext as _

from handrail.actions import Viewer
from handrail.pages.calls import latest_reply
from rota.engine.results import Clashing, Conflict
from rota.engine.wording import listed, number
from rota.formats import counts
from rota.replies.kinds import TITLES
from rota.services import explaining
from rota.state import RotaState

MAX_UNGROUPED = 7
MIN_GROUP = 3


def last_conflict(viewer: Viewer[RotaState]) -> Conflict | None:
    """What explain_conflict last told this person, if nothing has changed since."""
    last = latest_reply(viewer, "explain_conflict")
    if not (last and last.current):
        return None
    conflict = explaining.latest(viewer, Conflict.model_validate(last.reply.data))
    return _on_grid(viewer.state, conflict)


def _on_grid(state: RotaState, conflict: Conflict) -> Conflict:
    """A repair counts days from its own first period, and the grid from the one on show."""
    if state.outcome or not (state.repair and state.repair.infeasible):
        return conflict
    ahead = state.period.day_of(state.repair.infeasible[0])
    rules = tuple(
        each.model_copy(update={"days": tuple(day + ahead for day in each.days)})
        for each in conflict.rules
    )
    return conflict.model_copy(update={"rules": rules})


def summary(conflict: Conflict) -> str:
    if not conflict.settling:
        return _finding(conflict)
    known = sum(not each.is_open for each in conflict.rules)
    if known == len(conflict.rules):
        return " ".join([_finding(conflict), _("Still working out what each way out costs.")])
    text = _("Still finding out which are enough to relax alone: %(known)s of %(all)s are known.")
    return f"{_finding(conflict)} {text % {'known': known, 'all': len(conflict.rules)}}"


def _finding(conflict: Conflict) -> str:
    if conflict.status != "infeasible":
        return _("Time ran out before the clash was found. Try again with more seconds.")
    if not conflict.rules:
        return _("No rule is at fault: days that have been worked leave no roster.")
    size = counts.rules(len(conflict.rules))
    if conflict.minimal:
        return _(
            "%(size)s cannot hold together. The set is minimal: each is needed for the clash."
        ) % {"size": size}
    return _("%(size)s cannot hold together. Time ran out, so a smaller set may clash too.") % {
        "size": size
    }


def relaxation_text(each: Clashing, *, settling: bool = False) -> str:
    if each.enough_alone is None and settling:
        return _("It is not known yet whether relaxing this alone is enough.")
    if each.enough_alone is None:
        return _("Time ran out before it was known whether relaxing this alone is enough.")
    if not each.enough_alone:
        blockers = listed(map(str, each.blocked_by))
        if len(each.blocked_by) > 1:
            return _("Not enough alone: rules %(blockers)s still block.") % {"blockers": blockers}
        return (
            _("Not enough alone: rule %(blockers)s still blocks.") % {"blockers": blockers}
            if blockers
            else _("Not enough alone.")
        )
    if (looser := each.relaxation) is None:
        return _("Enough alone.")
    if settling and not looser.smallest:
        return _("Enough alone. Still looking for the least change that would do.")
    points = number(looser.objective)
    cost = (
        _("Penalty points: %(points)s.") % {"points": points}
        if looser.optimal
        else _("Penalty points: at most %(points)s.") % {"points": points}
    )
    doubt = [] if looser.smallest else [_("Less may do.")]
    return " ".join([_("Enough alone."), looser.text, *doubt, cost])


def rule_line(each: Clashing) -> str:
    return _("Rule %(rule)s: %(sentence)s") % {"rule": each.rule, "sentence": each.sentence}


@dataclass(frozen=True)
class Group:
    """Rules of one kind that a manager reads as one, or a single rule."""

    options: list[tuple[Clashing, str]]
    """Each with its way out."""

    @property
    def rules(self) -> list[Clashing]:
        return [each for each, _way_out in self.options]

    @property
    def title(self) -> str:
        """Such as "30 rules of the kind “Time off”, for S1, S2 and 28 more"."""
        rules = self.rules
        parts = [_("%(rules)s of the kind “%(kind)s”")]
        people = list(dict.fromkeys(who for each in rules for who in each.people))
        parts += [_("for %(people)s")] if people else []
        kind = TITLES.get(rules[0].kind, rules[0].kind)
        values = {"rules": counts.rules(len(rules)), "kind": kind, "people": listed(people)}
        return ", ".join(part % values for part in parts) + "."

    @property
    def verdict(self) -> str:
        answers = Counter(each.enough_alone for each in self.rules)
        if answers[True] == len(self.options):
            return _("Relaxing any one of them is enough.")
        if answers[False] == len(self.options):
            return _("None of them is enough to relax alone.")
        text = _("Enough to relax alone: %(yes)s. Not enough: %(no)s. Not known: %(unknown)s.")
        return text % {"yes": answers[True], "no": answers[False], "unknown": answers[None]}


def grouped(conflict: Conflict) -> list[Group]:
    """In a long conflict, the rules of a kind that has several are one group."""
    sizes = Counter(each.kind for each in conflict.rules)
    groups: dict[object, Group] = {}
    for each in conflict.rules:
        many = each.kind and len(conflict.rules) > MAX_UNGROUPED and sizes[each.kind] >= MIN_GROUP
        group = groups.setdefault(each.kind if many else each.rule, Group([]))
        group.options.append((each, relaxation_text(each, settling=conflict.settling)))
    return list(groups.values())


def lines(conflict: Conflict) -> list[str]:
    """A line for each group or single rule, and after all those, the rules in the groups."""
    first, then = [], []
    for group in grouped(conflict):
        own = [f"- {rule_line(each)} {way_out}" for each, way_out in group.options]
        first += own if len(own) == 1 else [f"- {group.title} {group.verdict}"]
        then += [] if len(own) == 1 else own
    return [*first, *([_("The rules in those groups:"), *then] if then else [])]


def blocking(conflict: Conflict | None) -> list[str]:
    return [
        f"- {group.title if len(group.rules) > 1 else rule_line(group.rules[0])}"
        for group in (grouped(conflict) if conflict else ())
    ]
