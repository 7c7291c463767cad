"""The computer's players. Each is a plain function from a position to a move."""

from collections.abc import Iterable
from typing import Unpack

from perfectplay.coins.row import Move
from perfectplay.coins.rules import Keywords, Rules
from perfectplay.coins.solver import solve
from perfectplay.coins.variants.position import Position, under


def greedy(row: Iterable[object], **rules: Unpack[Keywords]) -> Move:
    """Take the larger end, and the left one on a tie. Under other `rules`, take the largest sum."""
    row = under(row, Rules(**rules))
    if isinstance(row, Position) and not row.is_over:
        return row.write(row.layout.greedy_take(row.arc))
    return "left" if row.end("left") >= row.end("right") else "right"


def perfect(row: Iterable[object], **rules: Unpack[Keywords]) -> Move:
    """Make the first of the moves that lead to the largest total, under any other `rules`."""
    return solve(row, **rules).best[0]
