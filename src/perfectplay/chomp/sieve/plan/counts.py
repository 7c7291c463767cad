"""The sizes of a shape's blocks and bases, for estimates. They come at once at any size."""

import math
from itertools import accumulate

from perfectplay.chomp.position import Position, count_shapes
from perfectplay.chomp.sieve.plan.ranks import block_sizes, padded_rows

MOST_TABLED = 20_000  # Squares. A table takes about a microsecond for each.


class ShapeCounts:
    """Counts for any shape, by formulas whose cost does not grow with its sides."""

    def __init__(self, shape: Position) -> None:
        """Count inside `shape`."""
        self.shape, self.rows = shape, padded_rows(shape)
        self._squares = shape.squares
        self._known: dict[tuple[int, int], int] = {}

    def size(self, rows: int, floor: int) -> int:
        """Return the number of members of block (`rows`, `floor`)."""
        return self._size(rows, floor) if floor <= self.rows[max(0, rows - 1)] else 0

    def _size(self, rows: int, floor: int) -> int:
        """Do `size` for a block that is not empty."""
        if (rows, floor) not in self._known:
            past_floor = Position(length - floor for length in self.rows[:rows])
            self._known[rows, floor] = count_shapes(past_floor)
        return self._known[rows, floor]

    def bases(self, top: int) -> int:
        """Return the number of bases under `top` rows."""
        return count_shapes(self.shape, top)

    def mean_base(self, top: int) -> float:
        """Return the mean number of squares that a position has under `top` rows.

        This is a guess: a large shape that can be solved is thin, and a thin arm is half full.
        """
        return (self._squares - sum(self.rows[:top])) / 2


class BoxCounts(ShapeCounts):
    """Counts for a box, whose formulas are simpler and all exact."""

    def _size(self, rows: int, floor: int) -> int:
        """Do `size` for a block that is not empty."""
        return math.comb(rows + self.shape.width - floor, rows)

    def mean_base(self, top: int) -> float:
        """Return the mean number of squares that a position has under `top` rows."""
        return self.shape.width * math.comb(len(self.rows) - top + 1, 2) / (len(self.rows) + 1)


class TabledCounts(ShapeCounts):
    """Exact counts for a small shape, from tables with a number for each square."""

    def __init__(self, shape: Position) -> None:
        """Make the tables for `shape`."""
        super().__init__(shape)
        self._sizes = sizes = block_sizes(self.rows)
        self._mean_lengths, under = [0.0] * len(self.rows), [1]
        for row in reversed(range(len(self.rows))):
            # The ways to fill the rows below, for each length of this one.
            ways = under + under[-1:] * (self.rows[row] + 1 - len(under))
            squares = sum(length * count * sizes[row][length] for length, count in enumerate(ways))
            self._mean_lengths[row], under = squares / sizes[-1][0], list(accumulate(ways))

    def _size(self, rows: int, floor: int) -> int:
        """Do `size` for a block that is not empty."""
        return self._sizes[rows][floor]

    def mean_base(self, top: int) -> float:
        """Return the mean number of squares that a position has under `top` rows."""
        return sum(self._mean_lengths[top:])


def counts_for(shape: Position) -> ShapeCounts:
    """Return the most exact counts for `shape` that come at once."""
    if shape.is_bar and shape.rows == padded_rows(shape):
        return BoxCounts(shape)
    return TabledCounts(shape) if shape.squares <= MOST_TABLED else ShapeCounts(shape)
