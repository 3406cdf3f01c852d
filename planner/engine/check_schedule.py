"""The plain checker's verdict on a whole schedule: does it keep every rule and meet its goal?"""

from collections import Counter
from collections.abc import Iterator, Sequence

from handrail.i18n import gettext as _
from planner.engine.answers import Counted, Fault, Place, Schedule
from planner.engine.catalogue import Catalogue, DegreeGroup, Track
from planner.engine.check import faults_of_course, missing
from planner.engine.plan import Goal, Plan
from planner.engine.rules import describe


def faults_of_schedule(
    catalogue: Catalogue, plan: Plan, goal: Goal, schedule: Schedule
) -> Iterator[Fault]:
    """Every way in which the schedule breaks a rule or falls short of the goal."""
    whole = plan.adding(schedule.courses)
    for code, term in schedule.courses.items():
        if code in plan.courses or (code, term) in goal.avoid:
            text = _("%(code)s may not be added to term %(term)s.") % {"code": code, "term": term}
            yield Fault("goal", text, _("Leave that course out."))
        yield from faults_of_course(catalogue, whole, code, schedule.filler)
    for term, credits in schedule.filler.items():
        size = catalogue.filler_credits
        room = whole.room(catalogue, term) if size and term in plan.filler_terms else 0
        if not 0 < credits <= room or credits % size:
            sentence = _("Term %(term)s cannot hold %(credits)g credits of electives.")
            reason = sentence % {"term": term, "credits": credits}
            yield Fault("credit_cap", reason, _("Leave them out."))
    for code in goal.courses:
        if code not in whole.courses:
            sentence = _("%(code)s is not taken.")
            yield Fault("goal", sentence % {"code": code}, _("Add that course."), (code,))
    yield from faults_of_sharing(catalogue, plan, goal.tracks, schedule.counted)
    for track in goal.tracks:
        yield from _track_faults(catalogue, whole, track, schedule.counted.get(track.code, ()))
        if gap := missing(catalogue, whole, track.requires, whole.end, schedule.filler):
            text = _("%(name)s still needs %(rule)s.") % {"name": track.name, "rule": describe(gap)}
            yield Fault("track", text, _("Add courses."))


def survives(catalogue: Catalogue, plan: Plan, schedule: Schedule, code: str) -> bool:
    """Whether a schedule that passed without this planned course still passes with it.

    One course more leaves no requirement unmet, so only the limits are checked again.
    """
    term, added = plan.courses[code], schedule.courses
    beside = [other for other, t in added.items() if t == term]
    load = sum(map(catalogue.load, beside)) + schedule.filler.get(term, 0)
    return not (
        code in added
        or load > plan.room(catalogue, term)
        or any(other in added for other in catalogue.conflicts(code))
        or any(catalogue.clash(code, other, plan.season(catalogue, term)) for other in beside)
        or any(
            plan.adding(added).credits(catalogue, most.among) > most.credits
            for most in catalogue.maximums
        )
    )


def _track_faults(
    catalogue: Catalogue, plan: Plan, track: Track, places: tuple[Place, ...]
) -> Iterator[Fault]:
    yield from faults_of_counting(catalogue, plan, track, places)
    for index, wanted in enumerate(track.groups):
        credits = [catalogue.credits(place.code) for place in places if place.group == index]
        if sum(credits) < wanted.credits or len(credits) < wanted.count:
            sentence = _("%(title)s of %(name)s is short.")
            reason = sentence % {"title": wanted.title, "name": track.name}
            yield Fault("track", reason, _("Add courses from its list."))


def faults_of_counting(
    catalogue: Catalogue, plan: Plan, track: Track, places: tuple[Place, ...]
) -> Iterator[Fault]:
    """The courses that may not count where they are put, whether or not the track is finished."""
    slots, uses = set(), set()
    for code, group, slot in places:
        names = track.groups[group].slots[slot]
        fits = code in names or any(code in catalogue.stand_ins(name) for name in names)
        fits = fits and plan.may_count(catalogue, track, Place(code, group, slot))
        use = code, group if track.groups[group].shared else None
        if not fits or code not in plan.courses or (group, slot) in slots or use in uses:
            sentence = _("%(code)s cannot count where it is put.")
            yield Fault("track", sentence % {"code": code}, _("Leave that course out."), (code,))
        slots.add((group, slot))
        uses.add(use)
    for most in track.maximums:
        codes = ({place.code for place in places} - plan.exempt) & catalogue.matching(most.among)
        if sum(map(catalogue.credits, codes)) > most.credits:
            sentence = _("%(title)s of %(name)s is exceeded.")
            reason = sentence % {"title": most.title, "name": track.name}
            yield Fault("track", reason, _("Count fewer courses there."))


def shared_courses(tracks: Sequence[Track], counted: Counted) -> list[str]:
    """The courses that count in the groups of more than one track. The degree's are no track's."""
    uses = Counter[str]()
    for track in tracks:
        places = counted.get(track.code, ())
        uses.update({p.code for p in places if not isinstance(track.groups[p.group], DegreeGroup)})
    return sorted(code for code, times in uses.items() if times > 1)


def faults_of_sharing(
    catalogue: Catalogue, plan: Plan, tracks: Sequence[Track], counted: Counted
) -> Iterator[Fault]:
    """Tracks that are finished together fill the degree's groups once, and share only so much."""
    if not (catalogue.degree and tracks[1:]):
        return
    limit = catalogue.degree.max_shared_credits
    shared = set(shared_courses(tracks, counted)) - plan.exempt
    too_much = limit is not None and sum(map(catalogue.credits, shared)) > limit
    fillings: dict[int, set[frozenset[tuple[str, int]]]] = {}
    for track in tracks:
        for index, group in enumerate(track.groups):
            if isinstance(group, DegreeGroup) and not group.shared:
                here = ((p.code, p.slot) for p in counted.get(track.code, ()) if p.group == index)
                fillings.setdefault(group.position, set()).add(frozenset(here))
    if too_much or any(len(ways) > 1 for ways in fillings.values()):
        yield Fault("track", _("Too much counts twice."), _("Count fewer courses there."))
