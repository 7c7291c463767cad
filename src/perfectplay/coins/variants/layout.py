"""The coins of one game under its rules, and the moves from each arc of them."""

from functools import cached_property
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple

from perfectplay.coins.rules import Rules
from perfectplay.coins.variants.moves import Take
from perfectplay.coins.variants.peaks import Peaks

if TYPE_CHECKING:
    from perfectplay.coins.variants.values import Values


class Arc(NamedTuple):
    """The coins that are left, and whose turn it is. In a ring they may go on past the last."""

    start: int
    length: int
    seat: int


class Layout:
    """What all the positions of one game share."""

    def __init__(self, coins: list[int], rules: Rules) -> None:
        """Lay out `coins`, which are in units."""
        self.rules, self.count, self.most = rules, len(coins), rules.most(len(coins))
        self.greedy = rules.greedy
        self.coins = coins * 2 if rules.circle else coins
        """A ring is written out twice, so that every arc of it is a slice."""
        self.sums = list(accumulate(self.coins, initial=0))
        self.whole = Arc(0, len(coins), 0)
        self.values: Values | None = None
        """The solved game, once anyone has asked for it."""

    def is_ring(self, arc: Arc) -> bool:
        """Say whether `arc` is a ring that no move has opened yet."""
        return self.rules.circle and arc.length == self.count

    def total(self, arc: Arc) -> int:
        """Return the sum of the coins of `arc`."""
        return self.sums[arc.start + arc.length] - self.sums[arc.start]

    def rest(self, arc: Arc, take: Take) -> Arc:
        """Return what `take` leaves of `arc`. A ring's row starts just after the gap."""
        start = arc.start if take.side == "right" else arc.start + take.place + take.size
        return Arc(start % self.count, arc.length - take.size, 1 - arc.seat)

    def takes(self, arc: Arc) -> list[Take]:
        """List the legal moves, of which a greedy player has one.

        Left comes before right and an earlier place before a later, and then fewer coins first.
        """
        if arc.length and self.greedy[arc.seat]:
            return [self.greedy_take(arc)]
        sizes = range(1, min(self.most, arc.length) + 1)
        if self.is_ring(arc):
            # The whole ring is one move, wherever it is counted from.
            every = ((size, place) for place in range(self.count) for size in sizes)
            return [Take("ring", size, at) for size, at in every if size < self.count or not at]
        lefts = [Take("left", size) for size in sizes]
        return lefts + [Take("right", size) for size in sizes if self.rules.ends == "both"]

    def greedy_take(self, arc: Arc) -> Take:
        """Return the move whose coins have the largest sum; on a tie, the first in `takes`."""
        if not self.is_ring(arc):
            size = self.greedy_size(arc.start, arc.start + arc.length)
            return Take("left", size) if size > 0 else Take("right", -size)
        sums, first, count = self.sums, self._from_left.first, self.count
        stops = [first(at + 1, at + 1 + min(self.most, count - (at > 0))) for at in range(count)]
        place = max(range(count), key=lambda at: sums[stops[at]] - sums[at])
        return Take("ring", stops[place] - place, place)

    def greedy_size(self, start: int, stop: int) -> int:
        """Return how many of `coins[start:stop]` the greedy move takes, negated for the right."""
        sums, most = self.sums, min(self.most, stop - start)
        left = right = 1
        if most > 1:
            left = self._from_left.first(start + 1, start + 1 + most) - start
        if self.rules.ends == "left":
            return left
        if most > 1:
            mirrored = len(self.coins) - stop
            right = self._from_right.first(mirrored + 1, mirrored + 1 + most) - mirrored
        from_left = sums[start + left] - sums[start] >= sums[stop] - sums[stop - right]
        return left if from_left else -right

    @cached_property
    def _from_left(self) -> Peaks:
        """The running totals from the left, whose peak ends the richest run from that side."""
        return Peaks(self.sums)

    @cached_property
    def _from_right(self) -> Peaks:
        """The same from the right."""
        return Peaks(list(accumulate(reversed(self.coins), initial=0)))
