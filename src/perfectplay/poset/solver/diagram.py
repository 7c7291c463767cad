"""The decision diagram of a poset, which counts its positions before any is solved.

The elements are decided in order, each kept or left out. Leaving one out rules out all above it, so
all that matters at a step is which elements are still undecided. Each such set is a node, and each
path from the root to node 0, where nothing is undecided, is a position.
"""

import math
from typing import NamedTuple

from perfectplay.poset.solver.order import Order, least, renumbered

ROOT = 1
QUICK_NODES = 100_000  # So many are worth making just to give an exact count.


class Diagram(NamedTuple):
    """The nodes of a poset that is not empty. All lists but the first have an item for each."""

    elements: list[int]
    """The elements in the order in which they are decided."""
    step: list[int]
    """The place in `elements` of the one that the node decides; for node 0, their number."""
    without: list[int]
    """The next node where that element is left out."""
    kept: list[int]
    """The next node where it is kept."""
    paths: list[int]
    """The number of ways from the root to the node."""

    @property
    def positions(self) -> int:
        """The number of positions."""
        return self.paths[0]


def diagram_of(
    above: Order, elements: list[int], most_nodes: int, most_positions: float = math.inf
) -> Diagram | int:
    """Make the diagram that decides `elements` in that order.

    If it has more than `most_nodes`, return instead a lower bound on the number of positions. Do
    so too if it is slow to make, and has more than `most_positions`.
    """
    above, count = renumbered(above, elements), len(elements)
    step, without, kept, paths = [count, 0], [0, 0], [0, 0], [0, 1]
    waiting: list[dict[int, int]] = [{} for _ in above]  # The nodes of each step, by their sets.
    waiting[0][(1 << count) - 1] = ROOT

    def node_of(undecided: int) -> int:
        """Return the node for a set, and add it if it is new."""
        if not undecided:
            return 0
        first = least(undecided)
        node = waiting[first].setdefault(undecided, len(step))
        if node == len(step):
            step.append(first)
            without.append(0)
            kept.append(0)
            paths.append(0)
        return node

    so_far = 1  # The positions that have only decided elements.
    for place in range(count):
        spared, bit = ~above[place], 1 << place
        for undecided, node in waiting[place].items():
            without[node] = low = node_of(undecided & spared)
            kept[node] = high = node_of(undecided ^ bit)
            paths[low] += paths[node]
            paths[high] += paths[node]
            so_far += paths[node]
            if len(step) > most_nodes:
                return so_far
        waiting[place].clear()
        if so_far > most_positions:
            most_nodes = min(most_nodes, QUICK_NODES)
    return Diagram(elements, step, without, kept, paths)
