"""Laying out a prerequisite graph in columns, so that each course follows what it needs."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean

import networkx as nx

from planner.engine.related import Edge, Graph, Node

WIDTH, HEIGHT, EDGE_HEIGHT = 112, 40, 2
ACROSS, DOWN, MARGIN = 32, 10, 4
SWEEPS = 3
MIN_COLUMNS = 5
MAX_READABLE = 30

Cell = tuple[str, int]
"""A code and a column. Beyond the course's own column, the course's long edges run there."""


@dataclass(frozen=True)
class Box:
    node: Node
    x: int
    y: int


@dataclass(frozen=True)
class Drawing:
    width: int
    height: int
    boxes: list[Box]
    lines: list[tuple[Edge, str]]
    """Each with its SVG path."""
    box: tuple[int, int] = (WIDTH, HEIGHT)


def simplified(graph: Graph) -> Graph:
    """Of a large graph, only what is planned, on the checked route or in the way."""
    nodes = tuple(n for n in graph.nodes if n.term is not None or n.route_term or n.blocking)
    if len(graph.nodes) <= MAX_READABLE or not nodes:
        return graph
    codes = {node.code for node in nodes}
    return Graph(
        nodes, tuple(e for e in graph.edges if {e.source, e.target} <= codes), graph.blocker
    )


def draw(graph: Graph) -> Drawing:
    edges = sorted((e for e in graph.edges if e.source != e.target), key=lambda e: e.blocking)
    column = _columns(edges)
    routes = {edge: _route(edge, column) for edge in edges}
    top = _stack(list(routes.values()), column)
    lines = [(edge, _path(route, top, column)) for edge, route in routes.items()]
    boxes = [
        Box(node, _left(column[node.code]), top[node.code, column[node.code]])
        for node in graph.nodes
        if node.code in column
    ]
    # Courses with no edge go in rows underneath.
    across = max([MIN_COLUMNS, *(each + 1 for each in column.values())])
    below = max((y + HEIGHT + 2 * DOWN for y in top.values()), default=MARGIN)
    boxes += (
        Box(node, _left(index % across), below + index // across * (HEIGHT + DOWN))
        for index, node in enumerate(n for n in graph.nodes if n.code not in column)
    )
    width = max((box.x + WIDTH for box in boxes), default=0) + MARGIN
    height = max([0, *(box.y + HEIGHT for box in boxes), *top.values()]) + 2 * MARGIN
    return Drawing(width, height, sorted(boxes, key=lambda box: (box.x, box.y)), lines)


def _left(column: int) -> int:
    return MARGIN + column * (WIDTH + ACROSS)


def _columns(edges: list[Edge]) -> dict[str, int]:
    """The courses of a cycle share a column."""
    dag = nx.condensation(nx.DiGraph([(edge.source, edge.target) for edge in edges]))
    return {
        code: depth
        for depth, generation in enumerate(nx.topological_generations(dag))
        for part in generation
        for code in dag.nodes[part]["members"]
    }


def _route(edge: Edge, column: dict[str, int]) -> list[Cell]:
    first, last = column[edge.source], column[edge.target]
    crossings = [(edge.source, between) for between in range(first + 1, last)]
    return [(edge.source, first), *crossings, (edge.target, last)]


def _stack(routes: list[list[Cell]], column: dict[str, int]) -> dict[Cell, int]:
    """Each spot's top. Sweeps in both directions sort each column by where its neighbours are."""
    links: nx.Graph[Cell] = nx.Graph(pair for route in routes for pair in pairwise(route))
    columns: defaultdict[int, list[Cell]] = defaultdict(list)
    for spot in sorted(links):
        columns[spot[1]].append(spot)
    top = dict.fromkeys(links, 0)
    for step in [1, -1] * SWEEPS + [1]:
        for number in sorted(columns)[::step]:
            pull = {
                spot: fmean([top[o] for o in links[spot] if o[1] == number - step] or [top[spot]])
                for spot in columns[number]
            }
            y = MARGIN
            for spot in sorted(pull, key=pull.__getitem__):
                top[spot] = y
                y += (HEIGHT if column[spot[0]] == number else EDGE_HEIGHT) + DOWN
    return top


def _path(route: list[Cell], top: dict[Cell, int], column: dict[str, int]) -> str:
    def middle(spot: Cell) -> int:
        return top[spot] + (HEIGHT if column[spot[0]] == spot[1] else EDGE_HEIGHT) // 2

    parts = [f"M{_left(route[0][1]) + WIDTH} {middle(route[0])}"]
    for start, end in pairwise(route):
        bend = _left(start[1]) + WIDTH + ACROSS // 2
        x = _left(end[1]) + (WIDTH if start[1] == end[1] else 0)
        parts.append(f"C{bend} {middle(start)} {bend} {middle(end)} {x} {middle(end)}")
        if end != route[-1]:
            parts.append(f"h{WIDTH}")
    return "".join(parts)
