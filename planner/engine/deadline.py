"""The last safe moment: how long a track can be put off before it closes."""

from dataclasses import dataclass, replace

from handrail.i18n import gettext as _
from planner.engine.answers import Status
from planner.engine.catalogue import Track
from planner.engine.check import listed
from planner.engine.plan import Goal, Plan
from planner.engine.search import Search

MAX_NAMED = 4
MAX_ROUNDS = 8


@dataclass(frozen=True)
class Deadline:
    """Unless one of `courses` is added by `term`, the track closes or needs a condition."""

    term: int
    courses: tuple[str, ...]
    """Empty where too many would do to name them."""

    @property
    def text(self) -> str:
        if not self.courses:
            return _("add one of its courses by term %(term)s") % {"term": self.term}
        sentence = _("take %(courses)s by term %(term)s")
        return sentence % {"courses": listed(self.courses), "term": self.term}


def last_safe_moment(search: Search, plan: Plan, track: Track) -> Deadline | None:
    """None unless the track is open and needs a further course. Can raise OutOfTime."""
    goal = Goal((track,))
    if not (route := search.schedule(plan, goal)):
        return None
    if search.is_sure(plan, goal):
        # Waiting is not safe if it leaves the track to depend on somebody's permission.
        plan = replace(plan, strict=True)
        route = search.schedule(plan, goal) or route
    while route.courses:
        # A route that starts in some term shows that nothing is needed in the terms before it.
        term = min(route.courses.values())
        waited = replace(plan, first_open_term=term + 1, waiting=term + 1 - plan.first_open_term)
        if (later := search.schedule(waited, goal)) is None:
            first = sorted(code for code, t in route.courses.items() if t == term)
            return Deadline(term, _one_of(search, plan, track, term, first))
        route = later
    return None


def _one_of(
    search: Search, plan: Plan, track: Track, term: int, codes: list[str]
) -> tuple[str, ...]:
    """A small, minimal set of courses of which every route takes one by that term."""

    def without(some: list[str]) -> Goal:
        terms = range(plan.first_open_term, term + 1)
        return Goal((track,), avoid=frozenset((code, t) for code in some for t in terms))

    def due(some: list[str]) -> bool:
        return search.status(plan, without(some)) is Status.CLOSED

    if alone := next((code for code in codes if due([code])), None):
        return (alone,)
    for _round in range(MAX_ROUNDS):
        if (route := search.schedule(plan, without(codes))) is None:
            for spare in list(codes):
                if due(fewer := [code for code in codes if code != spare]):
                    codes = fewer
            return tuple(sorted(codes)) if len(codes) <= MAX_NAMED else ()
        codes += [code for code, t in route.courses.items() if t <= term]
        if len(codes) > 2 * MAX_NAMED:
            break
    return ()
