"""The weekly availability that people set for themselves."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from handrail.actions import Call
from rota.engine.grid import RosterIndex
from rota.engine.rules import Kind
from rota.engine.rules.presence import Unavailable
from rota.engine.wording import date_name, listed
from rota.events import AvailabilitySet
from rota.services.drafts import coming, first_open_day
from rota.services.problems import without_history
from rota.services.rules import remove_rule, set_rule
from rota.state import RotaState


def own_rules(state: RotaState, handle: str) -> dict[int, Kind]:
    """Those that a person set and that are still theirs alone: a manager may have edited one."""
    rules = {n: state.rules[n] for n in state.availability.get(handle, ()) if n in state.rules}
    return {n: rule for n, rule in rules.items() if rule.names()["people"] == (handle,)}


def is_unchanged(state: RotaState, handle: str, rules: Sequence[Kind]) -> bool:
    """But for the dates that were spared because they were already published."""
    own = own_rules(state, handle).values()
    return list(rules) == [
        each.but(skip=()) if isinstance(each, Unavailable) else each for each in own
    ]


def describe(state: RotaState, handle: str) -> str:
    """What a person has asked for, in the manager's words."""
    wanted = " ".join(rule.sentence() for rule in state.asked_availability[handle])
    text = _("%(handle)s asks for new weekly availability: %(rules)s")
    return text % {"handle": handle, "rules": wanted or _("no limits.")}


def replace(call: Call[RotaState], handle: str, wanted: Sequence[Kind]) -> list[Kind]:
    """Make these a person's own rules, for rosters that are not yet published."""
    rules = [_sparing_published(call, r) if isinstance(r, Unavailable) else r for r in wanted]
    if rules != list((old := own_rules(call.state, handle)).values()):
        for number in old:
            remove_rule(call, number)
        numbers = tuple(set_rule(call, rule) for rule in rules)
        call.record(AvailabilitySet(handle=handle, rules=numbers))
    return rules


def in_words(call: Call[RotaState], rules: Sequence[Kind]) -> list[str]:
    """For the person whose rules they are."""
    lines = [rule.dated_sentence() for rule in rules] or [_("You have set no limits.")]
    lines.append(_("Published shifts stay yours."))
    today = first_open_day(call.state, call.now)
    spared = {day for rule in rules if isinstance(rule, Unavailable) for day in rule.skip}
    if days := listed(date_name(day) for day in sorted(spared) if day >= today):
        lines.append(
            _("To be free on %(days)s, ask for time off or offer a swap.") % {"days": days}
        )
    return lines


def _sparing_published(call: Call[RotaState], rule: Unavailable) -> Unavailable:
    """The rule, but for the dates on which a roster that is already published would break it."""
    state, spared = call.state, set()
    for each in {*coming(state, call.now), *filter(None, [state.publication])}:
        grid = without_history(state, each).grid()
        own = (a for a in each.roster if a.person in rule.people and grid.holds(a))
        index = RosterIndex(grid, own)
        for day in map(each.period.date_of, grid.when(rule.days, margin=1)):
            if any(rule.but(days=(day.isoformat(),)).check(index)):
                spared.add(day)
    return rule.but(skip=tuple(sorted(spared)))
