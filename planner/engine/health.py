"""What is wrong with a catalogue, whoever plans from it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import Literal

import networkx as nx

from handrail.i18n import gettext as _
from planner.engine.answers import Status
from planner.engine.catalogue import Catalogue, Course, Degree, Group, Track, is_pattern
from planner.engine.check import first_few
from planner.engine.metrics import requisite_graph
from planner.engine.plan import Goal, Plan
from planner.engine.rules import Branch, Prerequisite, Requisite, Rule, named_codes
from planner.engine.search import Search

Kind = Literal[
    "cycle", "missing_code", "never_offered", "cannot_be_taken", "impossible_track", "unsettled"
]


@dataclass(frozen=True)
class Finding:
    kind: Kind
    subject: str
    """The code of a course, a track or a degree."""
    text: str


def findings(catalogue: Catalogue, labels: Mapping[str, str] | None = None) -> list[Finding]:
    """All that can be seen without a search. `labels` gives other words for some codes."""
    cycles = list(_contradictions(catalogue, labels or {}))
    in_cycles = {code for codes, _finding in cycles for code in codes}
    takeable = _takeable(catalogue, in_cycles)
    found = [finding for _codes, finding in cycles]
    found += _loops(catalogue, in_cycles, takeable)
    for course in catalogue.courses.values():
        found += _of_course(catalogue, course, takeable, in_cycles)
    holders: list[Track | Degree] = [*catalogue.tracks.values(), *catalogue.degrees.values()]
    for holder in holders:
        found += _of_groups(catalogue, holder, takeable)
    return found


def impossible_tracks(search: Search, known: list[Finding]) -> Iterator[Finding]:
    """The tracks that no plan can finish, beyond those that `findings` has explained."""
    catalogue, empty = search.catalogue, Plan.on(search.catalogue)
    explained = {finding.subject for finding in known if finding.kind == "impossible_track"}
    for track in (t for t in catalogue.tracks.values() if t.code not in explained):
        status = search.status(empty, Goal((track,)))
        if status is Status.UNKNOWN:
            sentence = _("The search for %(name)s ran out of time.")
            yield Finding("unsettled", track.code, sentence % {"name": track.name})
        elif status is not Status.OPEN:
            text = _(
                "%(name)s cannot be finished in %(term_count)s terms of %(credit_cap)g "
                "credits. %(why)s"
            ) % {
                "name": track.name,
                "term_count": empty.term_count,
                "credit_cap": empty.credit_cap,
                "why": _why(search, empty, track),
            }
            yield Finding("impossible_track", track.code, text.strip())


def _why(search: Search, empty: Plan, track: Track) -> str:
    catalogue = search.catalogue
    longer = Plan({}, empty.term_count + len(catalogue.calendar), empty.credit_cap)
    if search.status(longer, Goal((track,))) is Status.OPEN:
        return _("One more year would be enough.")
    listed = (code for code in track.courses if code in catalogue.courses)
    beyond = [c for c in listed if search.status(empty, Goal(courses=(c,))) is Status.CLOSED]
    if beyond:
        return _("Of its courses, no plan can hold %(beyond)s.") % {"beyond": first_few(beyond)}
    return _("Each of its courses can be taken, but not enough of them together.")


def _unavoidable(rule: Rule | None) -> Iterator[Requisite]:
    if isinstance(rule, Requisite):
        yield rule
    elif isinstance(rule, Branch) and rule.count == len(rule.parts):
        for part in rule.parts:
            yield from _unavoidable(part)


def _order(catalogue: Catalogue) -> "nx.DiGraph[str]":
    """An edge says that one course cannot come after the other, if both are taken."""
    graph: nx.DiGraph[str] = nx.DiGraph()
    for course in catalogue.courses.values():
        for need in _unavoidable(course.requires):
            if len(catalogue.stand_ins(need.code)) > 1:
                continue
            if isinstance(need, Prerequisite):
                graph.add_edge(
                    need.code,
                    course.code,
                    says=_("%(first)s must come before %(second)s"),
                    earlier=True,
                )
            elif not graph.has_edge(need.code, course.code):
                graph.add_edge(
                    need.code, course.code, says=_("%(first)s must come no later than %(second)s")
                )
    return graph


def _contradictions(
    catalogue: Catalogue, labels: Mapping[str, str]
) -> Iterator[tuple[set[str], Finding]]:
    """Cycles of rules by which a course would have to come before itself."""
    order = _order(catalogue)
    for course in catalogue.courses.values():
        needs = [n for n in _unavoidable(course.requires) if order.has_edge(n.code, course.code)]
        for need in needs:
            if not isinstance(need, Prerequisite) and need.strict:
                order.add_edge(
                    course.code,
                    need.code,
                    says=_("%(first)s must share a term with %(second)s"),
                    strict=True,
                )
    seen: set[frozenset[str]] = set()
    plain = _order(catalogue)
    for part in nx.strongly_connected_components(order):
        edges = sorted(order.subgraph(part).edges)
        for first, second in (edge for edge in edges if "earlier" in order.edges[edge]):
            for path in islice(nx.all_shortest_paths(order, second, first), 3):
                # Only a course that needs all the others is proved impossible by their cycle.
                impossible = {c for c in path if set(path) <= {c, *nx.ancestors(plain, c)}}
                if impossible and frozenset(path) not in seen:
                    seen.add(frozenset(path))
                    steps = "; ".join(
                        order.edges[a, b]["says"]
                        % {"first": labels.get(a, a), "second": labels.get(b, b)}
                        for a, b in pairwise([first, *path])
                    )
                    text = _(
                        "These rules form a cycle that is impossible to satisfy: %(steps)s."
                    ) % {"steps": steps}
                    yield impossible, Finding("cycle", min(impossible), text)


def _runs(catalogue: Catalogue, course: Course) -> bool:
    return any(term in catalogue.calendar or term == catalogue.summer for term in course.terms)


def _takeable(catalogue: Catalogue, in_cycles: set[str]) -> set[str]:
    """The courses that nothing rules out in a plan of any length. It may include too many."""
    candidates = {c.code for c in catalogue.courses.values() if _runs(catalogue, c)} - in_cycles
    while True:
        # Corequisites may need each other, so they are checked against the last round's set.
        reached: set[str] = set()
        while fresh := {
            code
            for code in candidates - reached
            if _may_meet(catalogue, catalogue.courses[code].requires, reached, candidates)
        }:
            reached |= fresh
        if reached == candidates:
            return reached
        candidates = reached


def _may_meet(catalogue: Catalogue, rule: Rule | None, before: set[str], ever: set[str]) -> bool:
    if isinstance(rule, Requisite):
        pool = before if isinstance(rule, Prerequisite) else ever
        return not pool.isdisjoint(catalogue.stand_ins(rule.code))
    if isinstance(rule, Branch):
        return sum(_may_meet(catalogue, part, before, ever) for part in rule.parts) >= rule.count
    return True


def _loops(catalogue: Catalogue, in_cycles: set[str], takeable: set[str]) -> Iterator[Finding]:
    graph = requisite_graph(catalogue)
    for part in nx.strongly_connected_components(graph):
        first = min(part)
        if (len(part) > 1 or graph.has_edge(first, first)) and not part & in_cycles:
            effect = _("Each can still be taken") if part <= takeable else _("Not all can be taken")
            sentence = _("The rules of %(part)s form a cycle. %(effect)s.")
            text = sentence % {"part": first_few(sorted(part)), "effect": effect}
            yield Finding("cycle", first, text)


def _absent(catalogue: Catalogue, codes: list[str]) -> list[str]:
    named = (code for code in dict.fromkeys(codes) if not is_pattern(code))
    return [c for c in named if catalogue.courses.keys().isdisjoint(catalogue.stand_ins(c))]


def _of_course(
    catalogue: Catalogue, course: Course, takeable: set[str], in_cycles: set[str]
) -> Iterator[Finding]:
    code, named = course.code, named_codes(course.requires)
    if absent := _absent(catalogue, named):
        sentence = _("The rule of %(code)s names %(absent)s, which the catalogue does not have.")
        text = sentence % {"code": code, "absent": first_few(absent)}
        yield Finding("missing_code", code, text)
    if not _runs(catalogue, course):
        runs = (
            _("runs only in %(terms)s") % {"terms": ", ".join(course.terms)}
            if course.terms
            else _("has no term")
        )
        sentence = _("%(code)s %(runs)s, so it is never offered to a plan.")
        yield Finding("never_offered", code, sentence % {"code": code, "runs": runs})
    elif course.credits > catalogue.credit_cap:
        text = _("%(code)s has %(credits)g credits, and a term holds %(credit_cap)g.") % {
            "code": code,
            "credits": course.credits,
            "credit_cap": catalogue.credit_cap,
        }
        yield Finding("cannot_be_taken", code, text)
    elif code not in takeable and code not in in_cycles:
        lost = [other for other in named if other not in takeable]
        if set(lost) - set(absent):
            sentence = _("%(code)s can never be taken, since it depends on %(lost)s.")
            text = sentence % {"code": code, "lost": first_few(lost)}
            yield Finding("cannot_be_taken", code, text)


def _of_groups(
    catalogue: Catalogue, holder: Track | Degree, takeable: set[str]
) -> Iterator[Finding]:
    listed = [code for group in holder.groups for slot in group.slots for code in slot]
    if absent := _absent(catalogue, listed):
        sentence = _("%(name)s lists %(absent)s, which the catalogue does not have.")
        text = sentence % {"name": holder.name, "absent": first_few(absent)}
        yield Finding("missing_code", holder.code, text)
    for group in holder.groups:
        if shortfall := _shortfall(catalogue, group, takeable):
            title = group.title or _("a group")
            sentence = _("%(name)s is impossible: “%(title)s” %(shortfall)s")
            text = sentence % {"name": holder.name, "title": title, "shortfall": shortfall}
            yield Finding("impossible_track", holder.code, text)
            return


def _shortfall(catalogue: Catalogue, group: Group, takeable: set[str]) -> str:
    sizes: list[float] = []
    lost: list[str] = []
    for slot in group.slots:
        names = {*slot, *catalogue.matching(slot)} if any(map(is_pattern, slot)) else set(slot)
        usable = {other for code in names for other in catalogue.stand_ins(code)} & takeable
        each = [
            catalogue.credits(c) for c in usable for _take in range(catalogue.courses[c].repeats)
        ]
        repeatable = len(each) > len(usable)
        sizes += each if repeatable or any(map(is_pattern, slot)) else sorted(each)[-1:]
        lost += [] if usable else slot
    reason = " " + _("No plan can hold %(lost)s.") % {"lost": first_few(lost)} if lost else ""
    if (have := sum(sizes)) < group.credits:
        sentence = _("needs %(credits)g credits, and %(have)g can be had.%(reason)s")
        return sentence % {"credits": group.credits, "have": have, "reason": reason}
    if len(sizes) < group.count:
        sentence = _("needs %(count)s courses, and %(other_count)s can be had.%(reason)s")
        return sentence % {"count": group.count, "other_count": len(sizes), "reason": reason}
    return ""
