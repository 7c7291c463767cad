"""The computer's players. Each is a plain function from a position to a move."""

from collections.abc import Iterable

from perfectplay.coins.row import Side, as_row
from perfectplay.coins.solver import solve


def greedy(row: Iterable[object]) -> Side:
    """Take the larger end, and the left one on a tie."""
    row = as_row(row)
    return "left" if row.end("left") >= row.end("right") else "right"


def perfect(row: Iterable[object]) -> Side:
    """Take an end that leads to the largest total, and the left one where both do."""
    return solve(row).best[0]
