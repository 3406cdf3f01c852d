"""The steps from an empty rota to its first published week."""

from dataclasses import dataclass
from datetime import date, timedelta
from zoneinfo import ZoneInfo

from django.http import QueryDict
from django.utils.functional import cached_property
from django.utils.translation import gettext as _

from handrail.actions import Viewer
from rota.engine.entities import Period
from rota.engine.periods import Timeline
from rota.engine.roles import roles_open_to
from rota.engine.rules.cover import Coverage
from rota.engine.wording import listed
from rota.services import gaps
from rota.services.drafts import draft_of, first_open_day
from rota.services.roles import forced_role_line, unused_jobs
from rota.services.templates import TEMPLATES, ShiftPlan, Template
from rota.state import RotaState

PAST_DAYS_SHOWN = 35


@dataclass(frozen=True)
class Step:
    title: str
    tab: str
    done: bool
    advice: str


@dataclass
class Guide:
    viewer: Viewer[RotaState]
    query: QueryDict

    templates = TEMPLATES

    @property
    def template(self) -> Template | None:
        return TEMPLATES.get(self.query.get("template", ""))

    @property
    def shifts(self) -> list[ShiftPlan | None]:
        """The template's, and room for one more."""
        return [*self.template.shifts, None] if self.template else []

    @property
    def jobs(self) -> list[tuple[str, list[int]]]:
        """Each with how many it needs on each shift, and room for two more."""
        names = [*map(str, self.template.roles), "", ""] if self.template else []
        return [
            (name, [each.needs[at] if each and name else 0 for each in self.shifts])
            for at, name in enumerate(names)
        ]

    @property
    def first_day(self) -> date:
        state = self.viewer.state
        today = first_open_day(state, self.viewer.now)
        return state.period.start if state.dated else today + timedelta(days=7 - today.weekday())

    @property
    def shown(self) -> bool:
        state = self.viewer.state
        begun = state.dated or state.shifts or state.people
        set_up = state.dated and state.shifts and state.people
        return not state.published and bool(state.guided or (begun and not set_up))

    @cached_property
    def steps(self) -> list[Step]:
        state = self.viewer.state
        shifts = _("Choose the dates, and add the shifts.")
        cover = _("Add a rule for how many people each shift needs.")
        publish = _("Look the roster over, and press Publish. Staff see nothing until then.")
        has_cover = any(isinstance(rule, Coverage) for rule in state.rules.values())
        solved = bool(state.draft) and state.current and draft_of(state).verdict.valid
        return [
            Step(_("Dates and shifts"), "shifts", state.dated and bool(state.shifts), shifts),
            Step(_("Rules"), "rules", has_cover, cover),
            Step(_("People"), "people", bool(state.people) and not self._short, self._people),
            Step(_("Solve"), "roster", solved, self._solving),
            Step(_("Publish"), "roster", False, publish),
        ]

    @property
    def current(self) -> Step:
        return next(each for each in self.steps if not each.done)

    @cached_property
    def _short(self) -> list[str]:
        """The roles that fewer people can fill than one shift needs."""
        state, needed = self.viewer.state, dict[str, int]()
        for rule in state.rules.values():
            if isinstance(rule, Coverage) and rule.role and rule.hard:
                needed[rule.role] = max(needed.get(rule.role, 0), rule.min)
        able = [
            r for each in state.people.values() for r in roles_open_to(each, state.roles.values())
        ]
        return [role for role, count in needed.items() if able.count(role) < count]

    @property
    def _people(self) -> str:
        if not self._short:
            return _("Add people, or import a spreadsheet of them.")
        if not self.viewer.state.people:
            text = _("Add or import your people. As their skills, give their jobs: %(roles)s.")
        else:
            text = _(
                "Too few people can work as %(roles)s. Give more people that skill. If you call "
                "the job something else, let that skill fill it under Roles and pay."
            )
        return text % {"roles": listed(self._short)}

    @property
    def _solving(self) -> str:
        outcome = self.viewer.state.outcome
        if outcome and outcome.status == "infeasible":
            return _(
                "These people cannot cover the week within the rules. Add people, ask for fewer "
                "under Rules, or have the clash explained."
            )
        if gaps.block_publishing(self.viewer):
            return _("The draft has gaps in cover. Fill them or accept them, under the grid.")
        return _("When everyone is added, press Solve on the Roster tab.")

    @property
    def forced_roles(self) -> list[tuple[str, str]]:
        jobs = unused_jobs(self.viewer.state).items()
        return [(skill, forced_role_line(skill, who)) for skill, who in jobs]

    @cached_property
    def past(self) -> tuple[Period, list[date], list[tuple[str, list[str]]]] | None:
        """The last weeks of imported history: their period, their dates, and each person's row."""
        state = self.viewer.state
        timeline = Timeline.around(*state.imported_past) if state.imported_past else Timeline()
        if not (dates := sorted(timeline.dates)[-PAST_DAYS_SHOWN:]):
            return None
        zone, cells = ZoneInfo(state.period.time_zone), dict[tuple[str, date], list[str]]()
        for each in timeline.worked:
            start, end = each.start.astimezone(zone), each.end.astimezone(zone)
            text = f"{start:%H:%M}–{end:%H:%M} {each.role or ''}"
            cells.setdefault((each.person, each.on), []).append(text.strip())
        rows = [
            (who, [", ".join(cells.get((who, on), ())) for on in dates]) for who in state.people
        ]
        return Period(start=dates[0], days=(dates[-1] - dates[0]).days + 1), dates, rows
