"""The size of a connected poset, and the limits past which it is refused without solving."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from perfectplay.errors import TooLargeError
from perfectplay.poset.solver.diagram import Diagram, diagram_of
from perfectplay.poset.solver.numbering import numberings
from perfectplay.poset.solver.order import Order, fewest_positions, renumbered, separate_parts

MOST_ELEMENTS = 10_000
MOST_POSITIONS = 10**11
MOST_GRUNDY_POSITIONS = 10**9
# The nodes of the first diagram that is tried, and of any other. They keep a refusal quick.
MOST_NODES, MOST_OTHER_NODES = 300_000, 100_000


class Sized(NamedTuple):
    """A connected poset that has been counted."""

    above: Order
    diagram: Diagram
    untried: Iterator[list[int]]
    """The other numberings, one of which may be quicker to solve."""
    name: str
    """What a refusal calls it."""

    def too_large(self, reason: str) -> str:
        """Begin a refusal with the size, and go on with `reason`."""
        return f"{self.name} has {_written(self.diagram.positions)} positions, {reason}"


def _written(count: int, exact: bool = True) -> str:
    """Write a number of positions, or a lower bound on it."""
    if count >= 10**18:
        return f"more than 10^{math.ceil(math.log10(count) - 1e-9) - 1}"
    return f"{count:,}" if exact else f"at least {count:,}"


def _refuse_past_limit(name: str, count: int, exact: bool) -> None:
    """Refuse a poset whose `count` of positions, or lower bound, is too large."""
    if count > MOST_POSITIONS:
        raise TooLargeError(
            f"{name} has {_written(count, exact)} positions, and the limit is {MOST_POSITIONS:,}."
        )


def _sized(above: Order, name: str, fewest: int) -> Sized:
    """Count the positions of a connected poset, of which there are `fewest` or more."""
    untried, as_given = numberings(above), list(range(len(above)))
    for elements, most_nodes in (next(untried), MOST_NODES), (as_given, MOST_OTHER_NODES):
        found = diagram_of(above, elements, most_nodes, MOST_POSITIONS)
        if isinstance(found, Diagram):
            _refuse_past_limit(name, found.positions, exact=True)
            return Sized(above, found, untried, name)
        fewest = max(fewest, found)
        _refuse_past_limit(name, fewest, exact=False)
    raise TooLargeError(
        f"{name} has {_written(fewest, exact=False)} positions, and is too wide to solve: "
        f"its decision diagram passes the limit of {MOST_NODES:,} nodes."
    )


def check_elements(above: Order) -> None:
    """Refuse a poset of too many elements."""
    if len(above) > MOST_ELEMENTS:
        raise TooLargeError(
            f"This poset has {len(above):,} elements, and so more positions than that; "
            f"the limit is {MOST_ELEMENTS:,} elements."
        )


def sized_parts(above: Order) -> list[tuple[list[int], Sized]]:
    """Return the elements and the size of each connected part. Equal parts share one `Sized`."""
    check_elements(above)
    parts = separate_parts(above)
    name = "This poset" if len(parts) == 1 else "One part of this poset"
    bounded = sorted(((fewest_positions(above, part), part) for part in parts), reverse=True)
    known: dict[Order, Sized] = {}
    sized = []
    for fewest, elements in bounded:
        _refuse_past_limit(name, fewest, exact=False)
        order = renumbered(above, elements)
        if order not in known:
            known[order] = _sized(order, name, fewest)
        sized.append((elements, known[order]))
    return sized


def check_grundy(part: Sized) -> None:
    """Refuse a part that is too large for all its Grundy values to be found."""
    if part.diagram.positions > MOST_GRUNDY_POSITIONS:
        reason = f"and the limit for Grundy values is {MOST_GRUNDY_POSITIONS:,}."
        raise TooLargeError(part.too_large(reason))
