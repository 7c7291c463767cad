"""Laying out a graph of boxes with Graphviz.

Graphviz is given sizes and no text, so the layout does not depend on the fonts of the machine.
The label of an edge is a box of its own that the edge runs through. So no label can overlap
another, and there is no doubt about which edge it belongs to.
"""

import threading
from collections.abc import Sequence
from typing import NamedTuple

from perfectplay.draw.svg import Point, straight

_INCH = 72
_GRAPHVIZ = threading.Lock()  # Graphviz keeps its state in global variables.


class _Spacing(NamedTuple):
    """How far apart the boxes are kept."""

    clearance: float
    """Graphviz lets edges graze a box, so each is made this many points larger all round."""
    gaps: str
    """Its attributes for the least room between boxes, and between ranks."""


_ROOMY = _Spacing(2.5, "nodesep=0.07 ranksep=0.3")
_CLOSE = _Spacing(0.5, "nodesep=0.02 ranksep=0.1")


class Link(NamedTuple):
    """An edge between two boxes, by their numbers, with the size of its label."""

    source: int
    target: int
    label: Point
    weight: int
    """How hard to try to keep it short and straight."""


class Route(NamedTuple):
    """Where an edge went."""

    points: list[Point]
    """Its curve, as `svg.curve` takes it, from the centre of its source."""
    tip: Point
    label: Point
    """The centre of its label."""


class Layout(NamedTuple):
    """A whole graph, with y counted down from its top."""

    size: Point
    centres: list[Point]
    routes: list[Route]


def _box(name: str, size: Point, clearance: float) -> str:
    """Write a node of a given size in the DOT language."""
    width, height = ((side + 2 * clearance) / _INCH for side in size)
    return f"{name} [width={width:.4f} height={height:.4f}]"


def lay_out(
    sizes: Sequence[Point], links: Sequence[Link], across: bool = False, aspect: float | None = None
) -> Layout:
    """Place boxes of these `sizes` so that every link points down, or with `across`, right.

    With `aspect`, they are packed closely and then spread until the whole is that many times as
    wide as it is high, so that it can be shown as large as a screen of that shape allows.
    """
    from pygraphviz import AGraph

    enter, leave = "we" if across else "ns"
    clearance, gaps = _CLOSE if aspect else _ROOMY
    shape = f"ratio={1 / aspect:.3f}" if aspect else ""
    lines = [
        f"graph [{gaps} {shape} mclimit=4 rankdir={'LR' if across else 'TB'}]",
        'node [shape=box fixedsize=true label=""]',
        "edge [arrowsize=0.55]",
        *(_box(f"s{index}", size, clearance) for index, size in enumerate(sizes)),
    ]
    for index, (source, target, label, weight) in enumerate(links):
        lines += [
            _box(f"e{index}", label, clearance),
            # The heavier first half keeps a label near the state that its bite is taken from.
            f"s{source} -> e{index} [dir=none headport={enter} weight={2 * weight}]",
            f"e{index} -> s{target} [tailport={leave} weight={weight}]",
        ]
    with _GRAPHVIZ:
        graph = AGraph(string="digraph {\n" + "\n".join(lines) + "\n}")
        try:
            graph.layout("dot")
            bounds = graph.graph_attr["bb"]
            places = {str(node): node.attr["pos"] for node in graph.nodes()}
            curves = {(str(edge[0]), str(edge[1])): edge.attr["pos"] for edge in graph.edges()}
        finally:
            graph.close()
    left, bottom, right, top = map(float, bounds.split(","))

    def point(written: str) -> Point:
        """Read one of Graphviz's points, whose y counts up."""
        x, y = map(float, written.split(",")[-2:])
        return x - left, top - y

    centres = [point(places[f"s{index}"]) for index in range(len(sizes))]
    routes = []
    for index, link in enumerate(links):
        first = list(map(point, curves[f"s{link.source}", f"e{index}"].split()))
        tip, *second = map(point, curves[f"e{index}", f"s{link.target}"].split())
        points = straight(centres[link.source], first[0]) + first[1:]
        points += straight(first[-1], second[0])[1:] + second[1:]
        routes.append(Route(points, tip, point(places[f"e{index}"])))
    return Layout((right - left, top - bottom), centres, routes)
