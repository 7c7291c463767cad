"""Choosing the method for a variant, within the limits."""

import sys

from perfectplay.coins.variants.layout import Layout
from perfectplay.coins.variants.linear import FromTheLeft, PlayedOut
from perfectplay.coins.variants.values import PlainTable, Values
from perfectplay.errors import TooLargeError
from perfectplay.progress import Progress, unreported
from perfectplay.resources import available_memory, format_bytes

MAX_COINS = 20_000
MAX_COINS_PAST_64_BITS = 5_000
MAX_FIRST_MOVES = 1_000_000  # Of a ring. They may all be best, and then all are listed.

PLAIN_UP_TO = 20_000  # With no more moves to try, plain Python is done before NumPy has loaded.


def values_of(layout: Layout, progress: Progress = unreported) -> Values:
    """Return the solved game, which is kept in `layout` for all its positions."""
    if layout.values is None:
        layout.values = PlayedOut(layout) if all(layout.greedy) else table_of(layout, progress)
    return layout.values


def table_of(layout: Layout, progress: Progress = unreported) -> Values:
    """Solve the game by a method that then gives the worth of any arc at once."""
    if layout.rules.ends == "left":
        return FromTheLeft(layout, progress)
    if 2 * _cells(layout) * 2 * layout.most <= PLAIN_UP_TO:
        return PlainTable(layout)
    check_size(layout)
    from perfectplay.coins.variants.values_numpy import NumpyTable

    return NumpyTable(layout, _cell_type(layout)[0], progress)


def _cells(layout: Layout) -> int:
    """Count the arcs of a game in which coins go from both ends."""
    return layout.count**2 if layout.rules.circle else layout.count * (layout.count + 1) // 2


def _cell_type(layout: Layout) -> tuple[str, int]:
    """Return the smallest NumPy type that holds every sum of the coins, and a cell's bytes."""
    bound = sum(map(abs, layout.coins))
    bits = 32 if bound < 2**31 else 64
    return (f"int{bits}", bits // 8) if bound < 2**63 else ("object", 16 + sys.getsizeof(bound))


def check_size(layout: Layout) -> None:
    """Refuse a game that needs a table of all its arcs, if that is past a limit."""
    rules, count = layout.rules, layout.count
    if rules.ends == "left" or all(layout.greedy):
        return
    if rules.circle and not layout.greedy[0] and count * layout.most > MAX_FIRST_MOVES >= count:
        raise TooLargeError(
            f"A circle takes at most {MAX_FIRST_MOVES:,} first moves, which is its coins times the "
            f"most that a move takes, and this one has {count:,} times {layout.most:,}."
        )
    kind, size = _cell_type(layout)
    limit = MAX_COINS_PAST_64_BITS if kind == "object" else MAX_COINS
    if count > limit:
        raise TooLargeError(
            f"These rules take at most {limit:,} coins"
            f"{' when sums may pass 64 bits' * (kind == 'object')}, and there are {count:,}."
        )
    # Beside the tables, each window holds up to K diagonals, which share any long numbers.
    windows = (3 if rules.circle else 1) * layout.most * count * min(size, 8)
    needed = _cells(layout) * size * (1 + any(layout.greedy)) + windows
    if needed > available_memory():
        raise TooLargeError(
            f"The table for {count:,} coins under these rules takes about {format_bytes(needed)}, "
            "which is more than is free."
        )
