"""Drafts and publications."""

from datetime import date, timedelta

from django.utils.translation import gettext as _

from handrail.actions import Event, Stamp
from rota.engine.entities import Period, Roster, Shift, in_order
from rota.engine.periods import KEPT_DAYS
from rota.engine.results import Changes
from rota.engine.wording import date_name, listed, n_shifts, number
from rota.formats import wording
from rota.state import Outcome, Publication, Repair, RotaState
from rota.workbench import rota


def _changed(roster: Roster, changes: Changes) -> Roster:
    return in_order((*set(roster).difference(changes.removed), *changes.added))


def _in_brief(period: Period, changes: Changes) -> str:
    return " ".join(wording.truncated(wording.changes(period, changes), 120))


@rota.event
class Solved(Event[RotaState]):
    kind = "solved"
    outcome: Outcome
    roster: Roster | None

    def apply(self, state: RotaState, stamp: Stamp) -> None:
        state.outcome = self.outcome
        if self.roster is not None:
            state.drafts[state.period.start], state.current = self.roster, True
        elif self.outcome.status == "infeasible":
            state.current = False

    def describe(self) -> str:
        outcome = self.outcome
        if outcome.status == "infeasible":
            return _("Found that no roster keeps the hard rules.")
        if outcome.objective is None:
            return _("Stopped before any roster was found.")
        points = number(outcome.objective)
        if outcome.repaired:
            return _("Repaired the roster, with %(points)s penalty points.") % {"points": points}
        if outcome.status == "optimal":
            return _("Found an optimal roster, with %(points)s penalty points.") % {
                "points": points
            }
        return _("Found a roster with %(points)s penalty points, not proved the best.") % {
            "points": points
        }


@rota.event
class RepairDrafted(Event[RotaState]):
    """A repair of periods other than just the one being worked on. That one is `Solved`."""

    kind = "repair_drafted"
    drafts: dict[date, Roster]
    infeasible: tuple[date, ...] = ()

    def apply(self, state: RotaState, stamp: Stamp) -> None:
        state.drafts.update(self.drafts)
        state.repair = Repair(repaired=tuple(self.drafts), infeasible=self.infeasible)
        state.current |= state.period.start in self.drafts
        state.outcome = None

    def describe(self) -> str:
        if self.drafts:
            starts = listed(map(date_name, self.drafts))
            return _("Drafted a repair of the periods from %(starts)s.") % {"starts": starts}
        if self.infeasible:
            return _("Found that no repair keeps the hard rules.")
        return _("Drafted no repair of other periods.")


@rota.event
class DraftEdited(Event[RotaState]):
    kind = "draft_edited"
    period: Period
    changes: Changes

    def apply(self, state: RotaState, stamp: Stamp) -> None:
        state.drafts[self.period.start] = _changed(state.draft, self.changes)
        state.current, state.outcome = True, None

    def describe(self) -> str:
        return _in_brief(self.period, self.changes) or _("Kept the draft.")


@rota.event
class Published(Event[RotaState]):
    kind = "published"
    permanent = True
    period: Period
    shifts: tuple[Shift, ...]
    roster: Roster

    def apply(self, state: RotaState, stamp: Stamp) -> None:
        was = state.publication_on(self.period.start)
        now = Publication(**dict(self), edition=was.edition + 1 if was else 1, at=stamp.at)
        state.week_start = state.week_start or self.period.usual_week_start
        if state.repair:
            waiting = tuple(start for start in state.repair.repaired if start != self.period.start)
            state.repair = state.repair.model_copy(update={"repaired": waiting})
        # What no rule can look back to is left to the event log.
        oldest = min(self.period.start, stamp.at.date()) - timedelta(days=KEPT_DAYS)
        kept = [p for p in state.published if p is not was and p.period.following().start > oldest]
        state.published = sorted([*kept, now], key=lambda each: each.period.start)
        state.drafts = {start: draft for start, draft in state.drafts.items() if start > oldest}

    def describe(self) -> str:
        return _("Published %(shifts)s for %(period)s.") % {
            "shifts": n_shifts(len(self.roster)),
            "period": wording.period(self.period),
        }


@rota.event
class Swapped(Event[RotaState]):
    """A swap or a claim changed a published roster. The draft follows, where it can."""

    kind = "swapped"
    permanent = True
    period: Period
    changes: Changes

    def apply(self, state: RotaState, stamp: Stamp) -> None:
        start = self.period.start
        for at, was in enumerate(state.published):
            if was.period.start == start:
                roster = _changed(was.roster, self.changes)
                update = {"roster": roster, "edition": was.edition + 1, "at": stamp.at}
                state.published[at] = was.model_copy(update=update)
        if set(self.changes.removed) <= set(draft := state.drafts.get(start, ())):
            state.drafts[start] = _changed(draft, self.changes)
        state.outcome = None

    def describe(self) -> str:
        return _("Staff changed the published roster. %(in_brief)s") % {
            "in_brief": _in_brief(self.period, self.changes)
        }


@rota.event
class DraftFollowed(Event[RotaState]):
    """A swap was put into a draft in which the manager had already moved one of its shifts."""

    kind = "draft_followed"
    period: Period
    changes: Changes

    def apply(self, state: RotaState, stamp: Stamp) -> None:
        start = self.period.start
        state.drafts[start] = _changed(state.drafts.get(start, ()), self.changes)

    def describe(self) -> str:
        return _("Made the same change in the draft, which had been edited there.")
