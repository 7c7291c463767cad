"""The sizes and ranks of `plan/ranks.py`, as kernels use them.

A table with rows of different lengths is one flat array, which begins with where each row starts:

    [ start of row 0, ..., start of row R, end | row 0 | row 1 | ... | row R ]

Rows count from 1 here, and so do the arrays of row lengths; place 0 of those is not used.
"""

from collections.abc import Sequence
from itertools import accumulate, chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from perfectplay.chomp.sieve.lowlevel.intrinsics import Words, as_word
from perfectplay.jit import inlined


def flatten(rows: Sequence[Sequence[int]]) -> Words:
    """Pack rows of different lengths into one table."""
    starts = accumulate(map(len, rows), initial=len(rows) + 1)
    return np.fromiter(chain(starts, *rows), np.int64)


@inlined
def get(array: NDArray[Any], index: int) -> int:
    """Read `array[index]` as a signed word, without the test for a negative index."""
    return as_word(array[np.uint64(index)])


@inlined
def size(sizes: Words, rows: int, floor: int) -> int:
    """Return the number of members of block (`rows`, `floor`)."""
    return get(sizes, get(sizes, rows) + floor)


@inlined
def row_count(sizes: Words) -> int:
    """Return the number of rows of the shape that `sizes` is for."""
    return get(sizes, 0) - 2


@inlined
def full_length(sizes: Words, row: int) -> int:
    """Return the most squares that `row` can have."""
    return get(sizes, row + 1) - get(sizes, row) - 2


@inlined
def unrank(sizes: Words, rows: int, rank: int, lengths: Words) -> None:
    """Write into `lengths` the first `rows` rows of the shape with this rank."""
    length = 0
    for row in range(rows, 0, -1):
        # Bisect for the least length whose longer shapes all come before `rank`.
        most = full_length(sizes, row)
        while length < most:
            middle = (length + most) >> 1
            if size(sizes, row, middle + 1) > rank:
                length = middle + 1
            else:
                most = middle
        lengths[row] = length
        rank -= size(sizes, row, length + 1)


@inlined
def cut(sizes: Words, row: int, length: int, col: int) -> int:
    """Return how much the rank grows when `row` is cut from `length` squares to `col`."""
    return size(sizes, row, col + 1) - size(sizes, row, length + 1)


@inlined
def column_height(lengths: Words, height: int, col: int) -> int:
    """Return how many rows reach column `col`, given that at most `height` do."""
    while height > 0 and get(lengths, height) <= col:
        height -= 1
    return height
