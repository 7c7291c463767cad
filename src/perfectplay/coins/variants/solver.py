"""Choosing the method for a variant, within the limits."""

import sys

from perfectplay.coins.variants.layout import Layout
from perfectplay.coins.variants.linear import FromTheLeft, PlayedOut
from perfectplay.coins.variants.values import PlainTable, Values
from perfectplay.errors import TooLargeError
from perfectplay.progress import Progress, unreported
from perfectplay.resources import available_memory, format_bytes

MAX_COINS = 20_000
MAX_COINS_PAST_100_BITS = 5_000
MAX_FIRST_MOVES = 1_000_000  # Of a ring. They may all be best, and then all are listed.

# The bits of a sum that each type of cell holds, and its bytes. See `numbers_numpy` for the last.
_CELLS = ((31, "int32", 4), (63, "int64", 8), (100, "complex128", 16))

PLAIN_UP_TO = 20_000  # With no more moves to try, plain Python is done before NumPy has loaded.


def values_of(layout: Layout, progress: Progress = unreported) -> Values:
    """Return the solved game, which is kept in `layout` for all its positions."""
    if layout.values is None:
        layout.values = PlayedOut(layout) if all(layout.greedy) else table_of(layout, progress)
    return layout.values


def opening_of(layout: Layout, progress: Progress = unreported) -> Values:
    """Solve the game for its first move alone, which takes O(nK) memory and not O(n²)."""
    return PlayedOut(layout) if all(layout.greedy) else table_of(layout, progress, layout.most + 1)


def table_of(layout: Layout, progress: Progress = unreported, kept: int | None = None) -> Values:
    """Solve the game by a method that then gives an arc's worth at once, as `NumpyTable` does."""
    if layout.rules.ends == "left":
        return FromTheLeft(layout, progress)
    seats = ends = 2
    if seats * _cells(layout) * ends * layout.most <= PLAIN_UP_TO:
        return PlainTable(layout)
    check_size(layout, kept)
    from perfectplay.coins.variants.values_numpy import NumpyTable

    return NumpyTable(layout, _cell_type(layout)[0], kept, progress)


def _cells(layout: Layout, kept: int | None = None) -> int:
    """Count the cells of a table in which coins go from both ends, or of `kept` diagonals."""
    count = layout.count
    diagonals = min(kept or count, count)
    return diagonals * count - (0 if layout.rules.circle else diagonals * (diagonals - 1) // 2)


def _cell_type(layout: Layout) -> tuple[str, int]:
    """Return the smallest NumPy type that holds every sum of the coins, and a cell's bytes."""
    bound = sum(map(abs, layout.coins))
    fitting = ((kind, size) for bits, kind, size in _CELLS if bound < 2**bits)
    return next(fitting, ("object", 16 + sys.getsizeof(bound)))


def check_size(layout: Layout, kept: int | None = None) -> None:
    """Refuse a game whose table, or `kept` diagonals of it, would be past a limit."""
    rules, count = layout.rules, layout.count
    if rules.ends == "left" or all(layout.greedy):
        return
    if rules.circle and not layout.greedy[0] and count * layout.most > MAX_FIRST_MOVES >= count:
        raise TooLargeError(
            f"A circle takes at most {MAX_FIRST_MOVES:,} first moves, which is its coins times the "
            f"most that a move takes, and this one has {count:,} times {layout.most:,}."
        )
    kind, size = _cell_type(layout)
    limit = MAX_COINS_PAST_100_BITS if kind == "object" else MAX_COINS
    if count > limit:
        raise TooLargeError(
            f"These rules take at most {limit:,} coins"
            f"{' when sums may pass 100 bits' * (kind == 'object')}, and there are {count:,}."
        )
    # Beside the tables, a ring has two blocks of K turned diagonals, which share any long numbers.
    windows = 2 * rules.circle * layout.most * count * min(size, 16)
    needed = _cells(layout, kept) * size * (1 + any(layout.greedy)) + windows
    if needed > available_memory():
        raise TooLargeError(
            f"The table for {count:,} coins under these rules takes about {format_bytes(needed)}, "
            "which is more than is free."
        )
