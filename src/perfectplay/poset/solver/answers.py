"""The questions that can be asked of a poset."""

from typing import NamedTuple

from perfectplay.errors import TooLargeError
from perfectplay.poset.solver.order import Order, members
from perfectplay.settings import Settings, check

MOST_POSITIONS = 300_000


class Solved:
    """A solved poset. A position is the mask of what is left, which must be a down-set."""

    positions: int | None
    """How many positions there are, the empty one included; None where they were not counted."""
    losing: int | None
    """How many of them the mover loses."""

    def __init__(self, above: Order) -> None:
        """Find the Grundy value of every position of `above`."""
        self.above = above
        masks = [0]
        for element in range(len(above)):
            below = sum(1 << low for low in range(element) if above[low] >> element & 1)
            masks += [mask | 1 << element for mask in masks if mask & below == below]
            if len(masks) > MOST_POSITIONS:
                raise TooLargeError(f"This poset has more than {MOST_POSITIONS:,} positions.")
        self._values: dict[int, int] = {}
        for mask in masks:
            seen = {self._values[mask & ~above[element]] for element in members(mask)}
            self._values[mask] = min(set(range(len(seen) + 1)) - seen)
        self.positions, self.losing = len(masks), list(self._values.values()).count(0)

    def grundy(self, mask: int) -> int:
        """Return the Grundy value of a position."""
        return self._values[mask]

    def loses(self, mask: int) -> bool:
        """Say whether the mover loses a position."""
        return not self._values[mask]

    def winning_moves(self, mask: int) -> list[int]:
        """List the elements that the mover can take, and win."""
        return [element for element in members(mask) if self.loses(mask & ~self.above[element])]


class Opening(NamedTuple):
    """What is known of the whole poset."""

    winning_moves: list[int]
    positions: int | None
    losing: int | None
    grundy: int | None
    """None unless it was asked for."""


def solved(above: Order, settings: Settings, *, grundy: bool = False) -> Solved:
    """Solve every position of a poset, with its Grundy value if `grundy` is true."""
    check(settings)
    return Solved(above)


def opening(above: Order, settings: Settings, grundy: bool = False) -> Opening:
    """Solve a poset, and keep only what is known of the whole."""
    known, whole = solved(above, settings, grundy=grundy), (1 << len(above)) - 1
    value = known.grundy(whole) if grundy else None
    return Opening(known.winning_moves(whole), known.positions, known.losing, value)
