"""A poset as bit masks.

Its elements are numbered from 0 so that lower ones come first, and a set of them is a mask.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import TypeAlias

Order: TypeAlias = tuple[int, ...]
"""For each element, the mask of it and all that lie above it."""


def least(mask: int) -> int:
    """Return the element with the least number in a set that is not empty."""
    return (mask & -mask).bit_length() - 1


def members(mask: int) -> Iterator[int]:
    """Yield the elements of a set, the least first."""
    while mask:
        yield least(mask)
        mask &= mask - 1


def covers(above: Order, element: int) -> Iterator[int]:
    """Yield the elements that lie directly above `element`."""
    rest = above[element] ^ 1 << element
    while rest:
        yield (cover := least(rest))
        rest &= ~above[cover]


def lower_covers(above: Order) -> list[int]:
    """Return for each element the mask of those that lie directly below it."""
    below = [0] * len(above)
    for element in range(len(above)):
        for cover in covers(above, element):
            below[cover] |= 1 << element
    return below


def separate_parts(above: Order) -> list[list[int]]:
    """List the elements of each connected part."""
    parts: list[int] = []
    seen = 0
    for element, joined in enumerate(above):
        if seen >> element & 1:
            continue
        if joined & seen:
            joined |= sum(part for part in parts if part & joined)
            parts = [part for part in parts if not part & joined]
        parts.append(joined)
        seen |= joined
    return [list(members(part)) for part in parts]


def renumbered(above: Order, elements: Sequence[int]) -> Order:
    """Return the order of some `elements`, each numbered by its place among them.

    They must include all that lies above any of them, and have lower ones first.
    """
    masks: dict[int, int] = {}
    for place in reversed(range(len(elements))):
        mask = 1 << place
        for cover in covers(above, elements[place]):
            mask |= masks[cover]
        masks[elements[place]] = mask
    return tuple(masks[element] for element in elements)


def carried(mask: int, elements: Sequence[int]) -> int:
    """Return a set as it is numbered in the order that `renumbered` gives for `elements`."""
    return sum(1 << place for place, element in enumerate(elements) if mask >> element & 1)


def fewest_positions(above: Order, elements: Sequence[int]) -> int:
    """Return a quick lower bound on the positions of the part with these `elements`.

    Any choice among the elements of one height, with all that are less high, is a position.
    """
    widths = [0] * len(elements)
    higher = [0] * len(elements)  # For each height, what lies above an element of that height.
    for element in elements:
        height = bisect_left(higher, True, key=lambda mask: not mask >> element & 1)
        widths[height] += 1
        higher[height] |= above[element]
    return 1 + sum((1 << width) - 1 for width in widths)
