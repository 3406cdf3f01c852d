"""Why a goal cannot be met: the course that is in the way, and the rule that stops it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from handrail.i18n import gettext as _
from planner.engine.catalogue import RETAKE, Group, Track
from planner.engine.check import faults_of_adding, first_few, listed, too_low
from planner.engine.plan import Goal, Plan
from planner.engine.presolve import Presolve
from planner.engine.rules import Branch, Requisite, Rule, describe
from planner.engine.search import Search

T = TypeVar("T")


@dataclass(frozen=True)
class Blocker:
    course: str
    """Empty where no single course is to blame."""
    rule: str
    """As in `Fault.rule`."""
    reason: str
    chain: tuple[str, ...] = ()
    """From the blocking course up to the one that the goal asks for; or those that do not fit."""


def blocker(search: Search, plan: Plan, goal: Goal) -> Blocker:
    """Explain a goal that is proved closed. It may raise OutOfTime."""
    presolve = search.presolve(plan)
    for code in goal.courses:
        if not presolve.possible(code):
            return _trace(presolve, (code,), plan.term_count)
    for track in goal.tracks:
        for group in sorted(track.groups, key=lambda group: len(group.slots)):
            if presolve.slack(group) < 0:
                return _short(presolve, track, group)
        if not presolve.reduce(track.requires, plan.end) and track.requires:
            return _unmet(presolve, (), track.name, track.requires, plan.end)
    found, degree = _crowded(search, plan, goal), search.catalogue.degree
    if goal.tracks[1:] and degree and degree.max_shared_credits is not None:
        note = _("At most %g credits may count in more than one track.") % degree.max_shared_credits
        return replace(found, reason=f"{found.reason} {note}")
    return found


def _short(presolve: Presolve, track: Track, group: Group) -> Blocker:
    codes = dict.fromkeys(code for slot in group.slots for code in slot)
    lost = [
        _trace(presolve, (c,), presolve.plan.term_count) for c in codes if not presolve.possible(c)
    ]
    where = _title(track, group)
    if not lost:
        sentence = _("%(where)s lists too few courses for what it asks.")
        return Blocker("", "track", sentence % {"where": where})
    # Prefer a cause in the student's plan to one in the catalogue.
    found = min(lost, key=lambda b: (b.rule in ("unknown_course", "term_offered"), -len(b.chain)))
    gone = first_few([each.chain[-1] for each in lost])
    sentence = _("%(where)s cannot be completed, as %(gone)s cannot be taken. %(reason)s")
    reason = sentence % {"where": where, "gone": gone, "reason": found.reason}
    return replace(found, reason=reason)


def _trace(presolve: Presolve, chain: tuple[str, ...], by: int) -> Blocker:
    """Follow a course that cannot be added by some term down to the first that is stuck."""
    catalogue, plan, code = presolve.catalogue, presolve.plan, chain[0]
    later = _(", then ").join(chain[1:])
    lead = (
        _("%(code)s is needed by term %(by)s, for %(later)s.")
        % {"code": code, "by": by, "later": later}
        if later
        else ""
    )

    def stuck(rule: str, reason: str) -> Blocker:
        return Blocker(code, rule, f"{lead} {reason}".strip(), chain)

    if code not in catalogue.courses:
        return stuck("unknown_course", _("The catalogue has no %(code)s.") % {"code": code})
    if code in plan.courses:
        sentence = _("It is planned in term %(when)s.")
        return stuck("prerequisite", sentence % {"when": plan.courses[code]})
    terms = [t for t in plan.open_terms if t <= by and plan.offers(catalogue, code, t)]
    if not terms:
        runs = listed(catalogue.courses[code].terms or [_("no term")], _("and"))
        sentence = _("%(code)s runs in %(runs)s, and no such term is still open by term %(by)s.")
        return stuck("term_offered", sentence % {"code": code, "runs": runs, "by": by})
    faults = [
        f for f in faults_of_adding(catalogue, plan, code, terms[-1]) if f.rule != "prerequisite"
    ]
    for fault in faults:
        if fault.rule in ("exclusion", "maximum"):
            return stuck(fault.rule, fault.reason)
    rule = plan.rule(catalogue, code)
    if rule and not presolve.reduce(rule, terms[-1]):
        return _unmet(presolve, chain, code, rule, terms[-1])
    earlier = _("No earlier term can take it either.") if terms[1:] else ""
    return stuck(faults[0].rule, f"{faults[0].reason} {earlier}".strip())


def _unmet(presolve: Presolve, chain: tuple[str, ...], name: str, rule: Rule, term: int) -> Blocker:
    if isinstance(rule, Branch):
        parts = [part for part in rule.parts if not presolve.reduce(part, term)]
        known = [
            p for p in parts if isinstance(p, Requisite) and p.code in presolve.catalogue.courses
        ]
        found = _unmet(presolve, chain, name, (known or parts)[0], term)
        if rule.count == len(rule.parts):
            return found
        sentence = _("%(name)s needs %(rule)s, and too few of those can be had in time.")
        note = sentence % {"name": name, "rule": describe(rule)}
        return replace(found, reason=f"{found.reason} {note}")
    if low := too_low(presolve.catalogue, presolve.plan, rule):
        return _trace(presolve, (low[0] + RETAKE, *chain), term - 1)
    if isinstance(rule, Requisite) and not rule.in_time(term, term) and rule.code not in chain:
        return _trace(presolve, (rule.code, *chain), term - 1)
    if isinstance(rule, Requisite) and rule.code not in chain and _stuck(presolve, rule.code, term):
        return _trace(presolve, (rule.code, *chain), term)
    when = _("the end of the plan") if term == presolve.plan.end else _("term %d") % term
    sentence = _("%(name)s needs %(rule)s, which cannot be had by %(when)s.")
    reason = sentence % {"name": name, "rule": describe(rule), "when": when}
    return Blocker(chain[0] if chain else "", "prerequisite" if chain else "track", reason, chain)


def _stuck(presolve: Presolve, code: str, by: int) -> bool:
    return not any(term <= by for term in presolve.terms(code))


def _crowded(search: Search, plan: Plan, goal: Goal) -> Blocker:
    """Each course may fit by itself, so name a minimal set that cannot all be taken."""

    def closed(part: Goal, within: Plan = plan) -> bool:
        return search.schedule(within, part) is None

    roomy = replace(plan, caps={}, credit_cap=10_000)
    rule = "track" if closed(goal, roomy) else "credit_cap"
    cause = (
        _("in the room that is left") if rule == "credit_cap" else _("even with no cap on credits")
    )
    route = search.schedule(replace(roomy, courses={}, first_open_term=1), goal)
    listing = {code for track in goal.tracks for code in track.courses} | set(goal.courses)
    needed = [
        code
        for code in (sorted(route.courses.keys() & listing) if route else goal.courses)
        if code not in plan.courses and closed(_avoiding(goal, plan, code), roomy)
    ]
    if (rule == "credit_cap" or goal.courses) and closed(Goal(courses=tuple(needed))):
        core = _minimal(needed, lambda some: closed(Goal(courses=tuple(some))))
        codes = first_few(core)
        if core[1:]:
            reason = _(
                "%(codes)s are all needed, and cannot all be taken with what they "
                "require, %(cause)s."
            ) % {"codes": codes, "cause": cause}
        else:
            reason = _(
                "%(codes)s is needed, and cannot be taken with what it requires, %(cause)s."
            ) % {"codes": codes, "cause": cause}
        return Blocker(core[0], rule, reason, tuple(core))
    return _groups(goal, rule, cause, closed)


def _groups(goal: Goal, rule: str, cause: str, closed: Callable[[Goal], bool]) -> Blocker:
    def only(parts: Sequence[tuple[Track, int]]) -> Goal:
        return Goal(
            tuple(
                replace(t, groups=tuple(t.groups[g] for owner, g in parts if owner is t))
                for t in goal.tracks
            )
        )

    every = [(track, index) for track in goal.tracks for index in range(len(track.groups))]
    core = _minimal(every, lambda parts: closed(only(parts)))
    names = [_title(track, track.groups[g]) for track, g in core]
    names += [describe(track.requires) for track in goal.tracks if track.requires]
    groups = first_few(names)
    if names[1:]:
        reason = _(
            "No one course is to blame: %(groups)s cannot be completed together, %(cause)s."
        ) % {"groups": groups, "cause": cause}
    else:
        sentence = _("No one course is to blame: %(groups)s cannot be completed, %(cause)s.")
        reason = sentence % {"groups": groups, "cause": cause}
    return Blocker("", rule, reason)


def _title(track: Track, group: Group) -> str:
    words = {"group": group.title or _("A group"), "track": track.name}
    return _("%(group)s of %(track)s") % words


def _avoiding(goal: Goal, plan: Plan, code: str) -> Goal:
    return replace(goal, avoid=frozenset((code, term) for term in plan.open_terms))


def _minimal(items: list[T], fails: Callable[[list[T]], bool]) -> list[T]:
    for spare in list(items):
        if fails(fewer := [item for item in items if item is not spare]):
            items = fewer
    return items
