"""What one pick closes off and narrows, and which course is in the way."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from handrail.i18n import gettext as _
from planner.engine.answers import Closed, Consequences, Narrowed, Schedule, Status, Verdict
from planner.engine.catalogue import Track
from planner.engine.check import listed
from planner.engine.greedy import surely_taken
from planner.engine.plan import Goal, Plan
from planner.engine.search import Search


def what_closes(
    search: Search, plan: Plan, course: str, term: int, tracks: Iterable[str] | None = None
) -> Consequences:
    """The consequences of adding the course, for all tracks or for those given.

    The pick is taken as made. Whether it is allowed is for `check.faults_of_adding` to say.
    """
    if course in plan.courses or not search.catalogue.course(course):
        raise ValueError(f"{course} must be in the catalogue and not yet in the plan.")
    before = search.statuses(plan, tracks)
    pick = _Pick(search, plan, plan.adding({course: term}), course, term, before)
    after = search.statuses(pick.after, before)
    by_code = search.catalogue.tracks
    still_open = tuple(code for code, now in after.items() if now.status is Status.OPEN)
    unknown = tuple(
        code
        for code in before
        if {before[code].status, after[code].status} & {Status.UNKNOWN}
        and before[code].status in (Status.OPEN, Status.UNKNOWN)
        and code not in still_open
    )
    closed = tuple(
        pick.explain(by_code[code], was.schedule)
        for code, was in before.items()
        if was.schedule and code not in still_open + unknown
    )
    pick.lost_courses |= {
        c: False for v in after.values() if v.schedule for c in v.schedule.courses
    }
    narrowed = tuple(filter(None, (pick.narrowing(by_code[code]) for code in still_open)))
    complete = pick.settled and not unknown
    return Consequences(before, after, closed, narrowed, still_open, unknown, complete)


@dataclass
class _Pick:
    search: Search
    before: Plan
    after: Plan
    course: str
    term: int
    verdicts: Mapping[str, Verdict]
    """From before the pick."""
    settled: bool = True
    lost_courses: dict[str, bool] = field(default_factory=dict)
    """Whether a course is lost to the pick."""

    def explain(self, track: Track, route: Schedule) -> Closed:
        """Why the track closed, given a route to it from before the pick."""
        return (
            self._excluded(track, route)
            or self._no_room(track, route)
            or self._wrong_term(track, route)
            or self._out_of_reach(track, route)
            or self._crowded(track, route)
        )

    def narrowing(self, track: Track) -> Narrowed | None:
        planned = self.after.courses.keys()
        unfilled = (s for group in track.groups for s in group.slots if planned.isdisjoint(s))
        lost = tuple(filter(self._lost, dict.fromkeys(c for slot in unfilled for c in slot)))
        as_it_stands = replace(self.after, first_open_term=self.after.term_count + 1)
        if not lost or not self._is(Status.CLOSED, as_it_stands, Goal((track,))):
            return None
        some = [*lost[:4], _("%d more of its courses") % (len(lost) - 4)] if len(lost) > 5 else lost
        sentence = _("%(name)s stays open, but %(some)s can no longer be taken.")
        reason = sentence % {"name": track.name, "some": listed(some, _("and"))}
        return Narrowed(track.code, lost, reason)

    def _is(self, status: Status, plan: Plan, goal: Goal, like: Schedule | None = None) -> bool:
        found = self.search.status(plan, goal, like)
        self.settled &= found is not Status.UNKNOWN
        return found is status

    def _lost(self, code: str) -> bool:
        if code not in self.lost_courses:
            self.lost_courses[code] = self._at_risk(code) and self._is_lost(Goal(courses=(code,)))
        return self.lost_courses[code]

    def _at_risk(self, code: str) -> bool:
        """False if a quick check shows that it can still be taken, or never could."""
        after = self.search.presolve(self.after)
        if not after.possible(code):
            return self.search.presolve(self.before).possible(code)
        spared = surely_taken(after, code)
        self.lost_courses |= dict.fromkeys(spared, False)
        return not spared

    def _is_lost(self, goal: Goal) -> bool:
        gone = self._is(Status.CLOSED, self.after, goal)
        return gone and self._is(Status.OPEN, self.before, goal)

    def _needs(self, track: Track, codes: Iterable[str], terms: Iterable[int]) -> bool:
        """Whether every route from before the pick takes one of the courses in one of the terms."""
        avoid = frozenset((code, term) for term in terms for code in codes)
        goal = Goal((track,), avoid=avoid)
        return self._is(Status.CLOSED, self.before, goal, self.verdicts[track.code].schedule)

    def _excluded(self, track: Track, route: Schedule) -> Closed | None:
        codes, terms = self.search.catalogue.conflicts(self.course), self.before.open_terms
        if route.courses.keys().isdisjoint(codes) or not self._needs(track, codes, terms):
            return None
        for spare in codes:
            fewer = tuple(code for code in codes if code != spare)
            if not route.courses.keys().isdisjoint(fewer) and self._needs(track, fewer, terms):
                codes = fewer
        sentence = _("%(name)s needs %(codes)s, which %(course)s excludes.")
        reason = sentence % {"name": track.name, "codes": listed(codes), "course": self.course}
        return Closed(track.code, "excluded", codes, reason)

    def _no_room(self, track: Track, route: Schedule) -> Closed | None:
        catalogue = self.search.catalogue
        codes, room = self._same_term(route), self.after.room(catalogue, self.term)
        for rival in codes:
            if sum(map(catalogue.load, codes)) > room and not self._needs(
                track, [rival], [self.term]
            ):
                codes = tuple(code for code in codes if code != rival)
        if sum(map(catalogue.load, codes)) <= room:
            return None
        reason = _(
            "%(name)s needs %(codes)s in term %(term)s, and %(course)s leaves too "
            "little room there."
        ) % {
            "name": track.name,
            "codes": listed(codes, _("and")),
            "term": self.term,
            "course": self.course,
        }
        return Closed(track.code, "no_room", codes, reason)

    def _wrong_term(self, track: Track, route: Schedule) -> Closed | None:
        others = [term for term in self.before.open_terms if term != self.term]
        if self.course not in route.courses or not self._needs(track, [self.course], others):
            return None
        reason = _("%(name)s needs %(course)s in another term, such as term %(when)s.") % {
            "name": track.name,
            "course": self.course,
            "when": route.courses[self.course],
        }
        return Closed(track.code, "wrong_term", (self.course,), reason)

    def _out_of_reach(self, track: Track, route: Schedule) -> Closed | None:
        for code in sorted(route.courses, key=route.courses.__getitem__):
            if self._lost(code) and self._needs(track, [code], self.before.open_terms):
                reason = _(
                    "%(name)s needs %(code)s, which can no longer be taken once %(course)s is "
                    "in term %(term)s."
                ) % {"name": track.name, "code": code, "course": self.course, "term": self.term}
                return Closed(track.code, "out_of_reach", (code,), reason)
        return None

    def _crowded(self, track: Track, route: Schedule) -> Closed:
        clashing = [self.course, *self.search.catalogue.conflicts(self.course)]
        codes = tuple(c for c in clashing if c in route.courses) or self._same_term(route)
        uses = [
            _("%(code)s in term %(when)s") % {"code": code, "when": route.courses[code]}
            for code in codes
        ]
        reason = _(
            "With %(course)s in term %(term)s, what %(name)s still needs no longer "
            "fits. One route that was open took %(uses)s."
        ) % {
            "course": self.course,
            "term": self.term,
            "name": track.name,
            "uses": listed(uses or [_("electives in that term")], _("and")),
        }
        return Closed(track.code, "crowded", codes, reason)

    def _same_term(self, route: Schedule) -> tuple[str, ...]:
        return tuple(c for c, t in route.courses.items() if t == self.term and c != self.course)
