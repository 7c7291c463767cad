"""The quadratic method in NumPy, for rows too short to repay compiling. `diagonals` is its twin."""

import numpy as np

from perfectplay.coins.methods.diagonals import Tick
from perfectplay.coins.units import Units


def advance(coins: Units, diagonal: Units, length: int, greedy: bool, tick: Tick) -> Units:
    """Return the diagonal of `length`, from a shorter `diagonal` of the same parity."""
    row, cells = np.asarray(coins, np.int64), np.asarray(diagonal, np.int64)
    for last in range(len(row) - len(cells) + 2, length, 2):
        a, b, c = cells[:-2], cells[1:-1], cells[2:]
        left, right = row[: len(a)], row[last:]
        if greedy:
            after_left = np.where(row[1 : len(a) + 1] >= right, c, b)
            after_right = np.where(left >= row[last - 1 : -1], b, a)
        else:
            after_left, after_right = np.minimum(c, b), np.minimum(b, a)
        cells = np.maximum(left + after_left, right + after_right)
        tick(len(cells))
    return cells
