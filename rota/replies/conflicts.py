"""Wording a conflict between rules."""

from django.utils.translation import gettext as _

from handrail.actions import Viewer
from handrail.pages.calls import latest_reply
from rota.engine.results import Clashing, Conflict
from rota.engine.wording import listed, number
from rota.formats import counts
from rota.state import RotaState


def last_conflict(viewer: Viewer[RotaState]) -> Conflict | None:
    """What explain_conflict last told this person, if nothing has changed since."""
    last = latest_reply(viewer, "explain_conflict")
    return Conflict.model_validate(last.reply.data) if last and last.current else None


def summary(conflict: Conflict) -> str:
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


def relaxation_text(each: Clashing) -> str:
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


def blocking(conflict: Conflict | None) -> list[str]:
    return [f"- {rule_line(each)}" for each in (conflict.rules if conflict else ())]
