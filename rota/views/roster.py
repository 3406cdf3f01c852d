"""The manager's grid, and what is said above it."""

import re
from dataclasses import dataclass

from django.http import QueryDict
from django.utils.functional import cached_property
from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from handrail.actions import Viewer
from handrail.jobs.models import Job
from handrail.pages.calls import latest_reply
from rota import tasks
from rota.engine.check import check, minutes_worked, wages_by_day
from rota.engine.entities import Roster
from rota.engine.problem import Problem
from rota.engine.results import Breach
from rota.engine.rules.cover import Coverage
from rota.replies import conflicts, contracts
from rota.replies.summary import Summary, headline, summarise
from rota.services import gaps as cover_gaps
from rota.services import wages
from rota.services.drafts import Draft, as_published, draft_of
from rota.state import RotaState
from rota.views.demand import Chart, charts
from rota.views.table import Table

DAYS_SHOWN = 28
BADGES = {
    "unsolved": ("", gettext_lazy("Not solved")),
    "out_of_date": ("warn", gettext_lazy("Out of date")),
    "edited": ("info", gettext_lazy("Edited")),
    "optimal": ("good", gettext_lazy("Optimal")),
    "timeout": ("warn", gettext_lazy("Not proved best")),
    "infeasible": ("bad", gettext_lazy("Infeasible")),
}


@dataclass(frozen=True)
class Clash:
    summary: str
    groups: list[conflicts.Group]
    settling: bool


def windows(days: int, first: int = 0) -> list[range]:
    """The days from `first` on: whole if they are at most five weeks, or else four at a time."""
    step = DAYS_SHOWN if days - first > DAYS_SHOWN + 7 else DAYS_SHOWN + 7
    return [range(day, min(day + step, days)) for day in range(first, days, step)]


def whole_number(query: QueryDict, name: str) -> int:
    text = query.get(name, "")
    return int(text) if text.isdecimal() and len(text) < 10 else 0


@dataclass
class RosterTab:
    viewer: Viewer[RotaState]
    names: dict[str, str]
    query: QueryDict
    shows_private: bool

    @cached_property
    def draft(self) -> Draft:
        return draft_of(self.viewer.state)

    @cached_property
    def summary(self) -> Summary:
        return summarise(self.draft)

    @property
    def headline(self) -> str:
        """Without the status that agents read, or a first word that the badge says too."""
        text = re.sub(r" ?\(timeout\)", "", headline(self.draft))
        return capfirst(text.removeprefix(f"{self.badge[1]}: "))

    @property
    def badge(self) -> tuple[str, str]:
        if self.summary.broken:
            return "bad", _("Breaks rules")
        if self.summary.status == "timeout" and self.summary.objective is None:
            return "warn", _("No roster found")
        tone, label = BADGES[self.summary.status]
        return tone, str(label)

    @cached_property
    def solve_job(self) -> Job | None:
        return self.viewer.running(tasks.solve) or self.viewer.running(tasks.repair)

    @property
    def solving(self) -> bool:
        return self.solve_job is not None

    @property
    def finding_gaps(self) -> bool:
        return bool(self.viewer.running(tasks.fewest_gaps))

    @property
    def has_plot(self) -> bool:
        """A solve that went straight to its answer has nothing to draw."""
        outcome = self.viewer.state.outcome
        return outcome is not None and len({point[1:] for point in outcome.trace}) > 2

    @property
    def has_cover(self) -> bool:
        return any(isinstance(rule, Coverage) for rule in self.draft.problem.rules.values())

    @property
    def shows_published(self) -> bool:
        return self.query.get("show") == "published" and self.viewer.state.publication is not None

    @cached_property
    def shown(self) -> tuple[Problem, Roster]:
        state = self.viewer.state
        if self.shows_published and state.publication:
            return as_published(state, state.publication), state.publication.roster
        return self.draft.problem, state.draft

    @cached_property
    def windows(self) -> list[range]:
        return windows(self.viewer.state.period.days)

    @cached_property
    def window(self) -> range:
        day = whole_number(self.query, "from")
        return next((each for each in self.windows if day in each), self.windows[0])

    @property
    def window_links(self) -> list[tuple[int, str]]:
        period = self.viewer.state.period
        return [(each.start, period.day_name(each.start)) for each in self.windows]

    @cached_property
    def table(self) -> Table:
        publication, by_shift = self.viewer.state.publication, self.query.get("by") == "shift"
        against = publication.roster if publication else None
        table = Table(*self.shown, self.names, self.window, by_shift=by_shift, against=against)
        table.mark_absences()
        for breach in self.broken:
            table.mark(breach, "broken", breach.text)
        for breach in self.bent:
            table.mark(breach, "strained", breach.text)
        for group in self.clash.groups if self.clash else ():
            for each in group.rules:
                table.mark(each, "clash", conflicts.rule_line(each))
        return table

    @cached_property
    def demand(self) -> list[tuple[str, list[Chart]]]:
        return charts(*self.shown, self.table.grid, self.window)

    @cached_property
    def _breaches(self) -> tuple[Breach, ...]:
        if self.shows_published:
            return check(*self.shown).breaches
        return self.draft.verdict.breaches if self.viewer.state.draft else ()

    @cached_property
    def broken(self) -> list[Breach]:
        return [each for each in self._breaches if each.hard]

    @cached_property
    def bent(self) -> list[Breach]:
        return sorted((b for b in self._breaches if not b.hard), key=lambda breach: -breach.cost)

    @cached_property
    def clash(self) -> Clash | None:
        if (conflict := conflicts.last_conflict(self.viewer)) is None:
            return None
        return Clash(conflicts.summary(conflict), conflicts.grouped(conflict), conflict.settling)

    @cached_property
    def gaps(self) -> list[cover_gaps.Gap]:
        return [] if self.solving else cover_gaps.gaps(self.viewer)

    @property
    def too_few_people(self) -> list[str]:
        """Published days may have passed, and a draft shows its own gaps."""
        state = self.viewer.state
        unplanned = not (state.publication or self.gaps or self.solving)
        if not unplanned or (state.draft and self.draft.verdict.valid):
            return []
        return cover_gaps.too_few_people(self.draft.problem)

    @property
    def gaps_claim(self) -> str:
        """Whether they are the fewest, for as long as that answer holds."""
        last = latest_reply(self.viewer, "solve_with_gaps")
        if not (last and last.current and last.reply.data):
            return ""
        return cover_gaps.claim(fewest=last.reply.data["fewest"])

    @property
    def contract_warning(self) -> list[str]:
        return contracts.contract_warning(self.table.grid, self.shown[1])

    @property
    def hours(self) -> float:
        return sum(minutes_worked(*self.shown).values()) / 60

    @cached_property
    def _paid(self) -> Problem | None:
        if not self.shows_private:
            return None
        paid = wages.with_wages(self.shown[0], self.viewer.document.pk, self.viewer.state.budget)
        return paid if any(person.hourly_pay or person.role_pay for person in paid.people) else None

    @cached_property
    def unpaid(self) -> list[str]:
        """Those on the roster whom the wages leave out, since they have no pay on record."""
        working = sorted(each.person for each in self.shown[1])
        return wages.unpaid(self.viewer.document.pk, working) if self._paid else []

    @cached_property
    def _wages(self) -> list[float]:
        return wages_by_day(self._paid, self.shown[1]) if self._paid else []

    @property
    def wages(self) -> float:
        return sum(self._wages)

    @property
    def daily_wages(self) -> list[float]:
        return self._wages[self.window.start : self.window.stop]

    @cached_property
    def over_budget(self) -> list[str]:
        if not (self._paid and (budget := self.viewer.state.budget)):
            return []
        alone = self._paid.with_rules(without=self._paid.rules.keys() - {budget.id})
        return [b.text for b in check(alone, self.shown[1]).breaches if b.rule == budget.id]
