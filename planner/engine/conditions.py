"""The unchecked conditions that a schedule relies on. Each is given as "CODE: original text"."""

from collections.abc import Iterable
from functools import cached_property

from handrail.i18n import gettext as _
from planner.engine.answers import Fault, Schedule
from planner.engine.catalogue import Catalogue, Track
from planner.engine.check import assumed_conditions, assumptions, violations
from planner.engine.plan import Goal, Plan
from planner.engine.rules import Requisite, Rule, Tally, leaves


class Conditions:
    """A schedule relies on those of its own courses, and of the planned ones that it builds on."""

    def __init__(self, catalogue: Catalogue, plan: Plan) -> None:
        self.catalogue = catalogue
        self.plan = plan
        self._behind: dict[tuple[str, int], list[str]] = {}

    @cached_property
    def doubtful(self) -> bool:
        """Whether any planned course has a condition, or breaks a rule."""
        return bool(self.broken or assumptions(self.catalogue, self.plan, self.plan.courses))

    @cached_property
    def broken(self) -> dict[str, list[Fault]]:
        return violations(self.catalogue, self.plan)

    def of(self, goal: Goal, schedule: Schedule) -> tuple[str, ...]:
        whole = self.plan.adding(schedule.courses)
        broken = violations(self.catalogue, whole) if self.broken else {}
        sentence = _("%(code)s: an exception is granted. %(reason)s")
        excused = [
            sentence % {"code": code, "reason": fault.reason}
            for code in (self._planned(goal, schedule) if broken else ())
            for fault in broken.get(code, ())
        ]
        fixed = unread(self.catalogue, goal.tracks)
        return tuple(dict.fromkeys([*excused, *self.avoidable(goal, schedule), *fixed]))

    def avoidable(self, goal: Goal, schedule: Schedule) -> list[str]:
        """Those that another schedule might do without."""
        catalogue, filler = self.catalogue, schedule.filler
        whole = self.plan.adding(schedule.courses)
        codes = [*schedule.courses, *self._planned(goal, schedule)]
        return assumptions(catalogue, whole, codes, filler) + [
            f"{track.code}: {text}"
            for track in goal.tracks
            for text in assumed_conditions(catalogue, whole, track.requires, whole.end, filler)
        ]

    def behind(self, code: str, term: int) -> list[str]:
        """The planned courses that a course in that term builds on directly."""
        if (code, term) not in self._behind:
            self._behind[code, term] = self.used_by(self.plan.rule(self.catalogue, code), term)
        return self._behind[code, term]

    def used_by(self, rule: Rule | None, term: int) -> list[str]:
        """The courses of open terms that the rule names, or whose credits it counts."""
        plan, catalogue = self.plan, self.catalogue
        ahead = {code: t for code, t in plan.courses.items() if t >= plan.first_open_term}
        found: list[str] = []
        for leaf in leaves(rule):
            if isinstance(leaf, Requisite):
                named = (code for code in plan.satisfying(catalogue, leaf) if code in ahead)
                found += (code for code in named if leaf.in_time(ahead[code], term))
            elif isinstance(leaf, Tally):
                counts = catalogue.matching(leaf.among) if leaf.among else ahead
                found += (code for code, t in ahead.items() if t < term and code in counts)
        return found

    def _planned(self, goal: Goal, schedule: Schedule) -> list[str]:
        if not self.doubtful:
            return []
        plan = self.plan
        queue = [*goal.courses, *(p.code for places in schedule.counted.values() for p in places)]
        queue += (c for track in goal.tracks for c in self.used_by(track.requires, plan.end))
        queue += (c for pick in schedule.courses.items() for c in self.behind(*pick))
        found = set()
        for code in queue:
            if code in plan.courses and code not in found:
                found.add(code)
                queue += self.behind(code, plan.courses[code])
        return sorted(found)


def unread(catalogue: Catalogue, tracks: Iterable[Track]) -> list[str]:
    """The conditions of the tracks themselves and, once, those of their degree."""
    degree = catalogue.degree
    named = (
        f"{degree.code if degree and text in degree.assumed else track.code}: {text}"
        for track in tracks
        for text in track.assumed
    )
    return list(dict.fromkeys(named))
