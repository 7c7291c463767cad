"""The plain search: every shape inside a position, each judged by trying every bite.

It answers small positions without NumPy or Numba, and it is what the kernels are tested against.
A shape is an integer with one bit for each square, row after row, so a bite is one AND and always
gives a smaller integer.
"""

from itertools import accumulate, count

from perfectplay.chomp.position import Position


class PlainSearch:
    """The shapes inside one position."""

    def __init__(self, outer: Position) -> None:
        """Number the squares of `outer`."""
        self.outer = outer
        self._starts = [0, *accumulate(outer.rows)]
        self._leaves = [self.encode(outer.after(bite).rows) for bite in outer.moves()]

    def encode(self, lengths: tuple[int, ...]) -> int:
        """Return the integer for the row `lengths` of a position inside the outer one."""
        rows = zip(lengths, self._starts, strict=False)
        return sum(((1 << length) - 1) << start for length, start in rows)

    def decode(self, shape: int) -> Position:
        """Return the position for an integer."""
        rows = zip(self.outer.rows, self._starts, strict=False)
        return Position((shape >> start & (1 << length) - 1).bit_length() for length, start in rows)

    def smallest_first(self) -> list[int]:
        """List every shape that has the poison, each after all those that a bite leads to."""
        found: list[int] = []
        last_rows = [(0, self.outer.width)]
        for most, start in zip(self.outer.rows, self._starts, strict=False):
            last_rows = [
                (shape | ((1 << length) - 1) << start, length)
                for shape, above in last_rows
                for length in range(1, min(above, most) + 1)
            ]
            found += (shape for shape, _ in last_rows)
        return sorted(found)

    def children(self, shape: int) -> set[int]:
        """Return the shapes that one safe bite leaves."""
        return {shape & left for left in self._leaves} - {shape}

    def losing(self) -> set[int]:
        """Return the shapes that the mover loses: those with no bite to a losing shape."""
        lost: set[int] = set()
        for shape in self.smallest_first():
            if lost.isdisjoint(self.children(shape)):
                lost.add(shape)
        return lost

    def values(self) -> dict[int, tuple[int, int]]:
        """Return the remoteness and the Grundy value of every shape."""
        known: dict[int, tuple[int, int]] = {}
        for shape in self.smallest_first():
            replies = [known[child] for child in self.children(shape)]
            wins = [remoteness for remoteness, grundy in replies if grundy == 0]
            # The winner hurries and the loser stalls.
            rest = min(wins) if wins else max((remoteness for remoteness, _ in replies), default=-1)
            taken = {grundy for _, grundy in replies}
            known[shape] = (rest + 1, next(value for value in count() if value not in taken))
        return known
