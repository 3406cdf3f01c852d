"""The courses that bear on a goal, whatever the plan, and the graph of their requirements."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from planner.engine.answers import Status
from planner.engine.blocker import Blocker, blocker
from planner.engine.catalogue import Catalogue, Track, unsized
from planner.engine.plan import Goal, Plan
from planner.engine.rules import Branch, Corequisite, Requisite, Rule, Tally, leaves
from planner.engine.search import Search


def related(catalogue: Catalogue, goal: Goal, *, patterns: bool = True) -> list[str]:
    """The courses that the goal lists, and all that their requirements name in turn."""

    def named(rule: Rule | None) -> Iterator[str]:
        for leaf in leaves(rule):
            if isinstance(leaf, Requisite):
                yield from catalogue.stand_ins(leaf.code)
            elif patterns and isinstance(leaf, Tally) and leaf.among:
                yield from catalogue.matching(leaf.among)

    queue = list(goal.courses)
    for track in goal.tracks:
        queue += (c for code in track.courses for c in catalogue.stand_ins(code))
        queue += named(track.requires)
    found = set()
    for code in queue:
        if code in catalogue.courses and code not in found:
            found.add(code)
            queue += named(catalogue.courses[code].requires)
    return sorted(found)


@dataclass(frozen=True)
class Node:
    code: str
    title: str
    listed: bool
    """Whether the track lists it. Otherwise it only leads to a course that is listed."""
    term: int | None
    """Where it is planned."""
    route_term: int | None
    """Where one checked route to the track takes it."""
    reachable: bool
    """False if it is proved that it can no longer be taken."""
    blocking: bool

    @property
    def plain_code(self) -> str:
        return unsized(self.code)


@dataclass(frozen=True)
class Edge:
    source: str
    """The course that is required."""
    target: str
    kind: Literal["prerequisite", "corequisite"]
    optional: bool
    """Whether it is one of several alternatives."""
    blocking: bool


@dataclass(frozen=True)
class Graph:
    """It may have cycles."""

    nodes: tuple[Node, ...]
    edges: tuple[Edge, ...]
    blocker: Blocker | None


def graph(search: Search, plan: Plan, track: Track) -> Graph:
    """A track's prerequisite graph, and its blocking chain if closed. Can raise OutOfTime."""
    catalogue, goal = search.catalogue, Goal((track,))
    route = search.schedule(plan, goal)
    found = None if route else blocker(search, plan, goal)
    chain = found.chain if found else ()
    codes = [
        c
        for c in related(catalogue, goal, patterns=False)
        if c == plan.held_size(catalogue, unsized(c))
        and not _is_held_as_another(catalogue, plan, c)
    ]
    nodes = (
        Node(
            code,
            catalogue.courses[code].title,
            listed=unsized(code) in track.courses,
            term=plan.courses.get(code),
            route_term=route.courses.get(code) if route else None,
            reachable=search.status(plan, Goal(courses=(code,))) is not Status.CLOSED,
            blocking=code in chain,
        )
        for code in codes
    )
    edges = (
        Edge(
            source,
            code,
            "corequisite" if isinstance(leaf, Corequisite) else "prerequisite",
            optional,
            blocking=source in chain and code in chain,
        )
        for code in codes
        for leaf, optional in _requisites(catalogue.courses[code].requires, optional=False)
        for source in catalogue.stand_ins(leaf.code)
        if source in codes
    )
    return Graph(tuple(nodes), tuple(dict.fromkeys(edges)), found)


def _is_held_as_another(catalogue: Catalogue, plan: Plan, code: str) -> bool:
    """Whether the plan has this course under a code with which it is cross-listed."""
    courses = catalogue.courses
    held = (
        other for other in catalogue.stand_ins(code) if other in plan.courses and other in courses
    )
    return code not in plan.courses and any(
        other in courses[code].cross_listed or code in courses[other].cross_listed for other in held
    )


def _requisites(rule: Rule | None, *, optional: bool) -> Iterator[tuple[Requisite, bool]]:
    if isinstance(rule, Branch):
        for part in rule.parts:
            yield from _requisites(part, optional=optional or rule.count < len(rule.parts))
    elif isinstance(rule, Requisite):
        yield rule, optional
