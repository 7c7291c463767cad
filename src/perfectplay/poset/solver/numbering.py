"""Ways to number a poset that keep its diagram small and its blocks large.

A box does best layer by layer, and a graph vertex by vertex, with each edge straight after its
ends. Both are found without knowing the kind of poset, from its axes: the chains of elements that
lie directly above at most one other. A box has one for each side, and a graph one for each vertex.
"""

from collections.abc import Iterator
from itertools import pairwise

from perfectplay.poset.solver.order import Order, least, lower_covers, members

MOST_AXES = 64  # Any more only break ties, and putting them in order takes quadratic time.
MOST_LENGTHS = 4


def _axes(above: Order) -> list[list[int]]:
    """List the axes, each from its least element up."""
    ending_at: dict[int, list[int]] = {}
    for element, below in enumerate(lower_covers(above)):
        if below.bit_count() <= 1:
            ending_at[element] = [*ending_at.pop(least(below), []), element]
    return sorted(ending_at.values(), key=len, reverse=True)[:MOST_AXES]


def _heights(above: Order, axis: list[int]) -> list[int]:
    """Return for each element how many of those of `axis` it is at or above."""
    heights = [0] * len(above)
    masks = [above[element] for element in axis]
    for height, (mask, higher) in enumerate(pairwise([*masks, 0]), start=1):
        for element in members(mask & ~higher):
            heights[element] = height
    return heights


def _in_layers(above: Order, axes: list[list[int]], first: list[int]) -> list[int]:
    """List the elements by their height on the axis `first`, and then on the other `axes`.

    Each next axis is the one that keeps closest to those before it, or else the longest.
    """
    reached, heights = above[first[0]], [_heights(above, first)]
    rest = [axis for axis in axes if axis is not first]

    def distance(axis: list[int]) -> float:
        """Return the share of all above `axis` that is above no earlier one."""
        mask = above[axis[0]]
        return (mask & ~reached).bit_count() / mask.bit_count()

    while rest:
        rest.remove(axis := min(rest, key=distance))
        reached |= above[axis[0]]
        heights.append(_heights(above, axis))
    return [key[-1] for key in sorted(zip(*heights, range(len(above)), strict=True))]


def numberings(above: Order) -> Iterator[list[int]]:
    """Yield lists of all the elements with lower ones first, the most promising list first."""
    axes = _axes(above)
    by_length = {len(axis): axis for axis in reversed(axes)}
    for length in sorted(by_length, reverse=True)[:MOST_LENGTHS]:
        yield _in_layers(above, axes, by_length[length])
    yield list(range(len(above)))
