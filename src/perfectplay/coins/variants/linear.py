"""The variants that take O(n) for every K: coins from the left alone, and two greedy players."""

from collections import deque

from perfectplay.coins.units import CHUNK
from perfectplay.coins.variants.layout import Arc, Layout
from perfectplay.coins.variants.moves import Take
from perfectplay.coins.variants.values import Values
from perfectplay.progress import Progress


class FromTheLeft(Values):
    """Where coins go only from the left, what is left is known by its length.

    A move leaves one of the K lengths below. A perfect player leaves the one that is worth least,
    and a greedy one that with the least sum. A queue holds the lengths that may yet be chosen:
    one is dropped once a longer one is as good, so the choice is always at the front.
    """

    def __init__(self, layout: Layout, progress: Progress) -> None:
        """Fill in, for each seat and each length, the worth and the length to leave."""
        super().__init__(layout)
        count, most = layout.count, layout.most
        totals = [layout.sums[count] - before for before in reversed(layout.sums)]
        # Two players of one style share their lists.
        seats = 1 if layout.greedy[0] == layout.greedy[1] else 2
        self._worths = [[0] for _ in range(seats)] * (3 - seats)
        self._leaves = [[0] for _ in range(seats)] * (3 - seats)
        players = [
            (self._worths[seat], self._worths[1 - seat], self._leaves[seat], greedy, deque[int]())
            for seat, greedy in enumerate(layout.greedy[:seats])
        ]
        for length in range(1, count + 1):
            if not length % CHUNK:
                progress(length / count)
            for own, other, leaves, greedy, queue in players:
                costs = totals if greedy else other
                while queue and costs[queue[-1]] >= costs[length - 1]:
                    queue.pop()
                queue.append(length - 1)
                if queue[0] < length - most:
                    queue.popleft()
                leaves.append(queue[0])
                own.append(totals[length] - other[queue[0]])

    def worth(self, arc: Arc) -> int:
        """Return what the player to move gets from `arc`, which ends at the last coin."""
        return self._worths[arc.seat][arc.length]

    def choice(self, arc: Arc) -> Take:
        """Return the best move that takes the fewest coins."""
        return Take("left", arc.length - self._leaves[arc.seat][arc.length])


class PlayedOut(Values):
    """Two greedy players have no choices, so the game is simply played."""

    def worth(self, arc: Arc) -> int:
        """Return what the player to move gets from `arc`, by playing to the end."""
        sums, greedy_size = self.layout.sums, self.layout.greedy_size
        start, stop = arc.start, arc.start + arc.length
        mover = other = moves = 0
        while start < stop:
            size = greedy_size(start, stop)
            if size > 0:
                mover += sums[start + size] - sums[start]
                start += size
            else:
                mover += sums[stop] - sums[stop + size]
                stop += size
            mover, other, moves = other, mover, moves + 1
        return other if moves % 2 else mover
