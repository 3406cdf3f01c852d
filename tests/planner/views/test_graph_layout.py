from itertools import combinations

from planner.engine.related import Edge, Graph, Node
from planner.views.graph_layout import HEIGHT, WIDTH, draw, simplified


def drawn(codes, pairs):
    nodes = (Node(code, code, True, None, None, True, False) for code in codes)
    edges = (Edge(a, b, "prerequisite", False, False) for a, b in pairs.split())
    return draw(Graph(tuple(nodes), tuple(edges), None))


def test_courses_follow_what_they_need_and_never_overlap_even_in_a_cycle():
    drawing = drawn("ABCDEFG", "AB BC AC CD DC DE AE EE")
    x = {box.node.code: box.x for box in drawing.boxes}
    assert x.keys() == set("ABCDEFG")
    assert x["A"] < x["B"] < x["C"] == x["D"] < x["E"]
    for a, b in combinations(drawing.boxes, 2):
        assert abs(a.x - b.x) >= WIDTH or abs(a.y - b.y) >= HEIGHT
    assert all(
        b.x + WIDTH <= drawing.width and b.y + HEIGHT <= drawing.height for b in drawing.boxes
    )


def test_a_track_with_no_prerequisites_is_drawn():
    assert [box.node.code for box in drawn("AB", "").boxes] == ["A", "B"]


def test_a_large_graph_keeps_what_is_planned_on_the_route_or_in_the_way():
    marks = {0: (0, None, True, False), 1: (None, 2, True, False), 2: (None, None, False, True)}
    nodes = tuple(
        Node(str(n), "", True, *marks.get(n, (None, None, True, False))) for n in range(40)
    )
    edges = tuple(Edge(str(n), str(n + 1), "prerequisite", False, False) for n in range(39))
    assert simplified(Graph(nodes, edges, None)) == Graph(nodes[:3], edges[:2], None)
