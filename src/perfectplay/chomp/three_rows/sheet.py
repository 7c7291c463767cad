"""The positions with one third row, laid out as Friedman and Landsberg draw them."""

from typing import NamedTuple, Unpack

import numpy as np
from numpy.typing import NDArray

from perfectplay.chomp.settings import Settings, check
from perfectplay.chomp.three_rows import passes
from perfectplay.chomp.three_rows.costs import Extent
from perfectplay.errors import TooLargeError

MAX_THIRD = 5_000  # Past this, the picture has far more positions than a page has dots.


class Sheet(NamedTuple):
    """Sets of positions (p, q, r) with one r. In each, [p - q, q - r] is True for a member."""

    third: int
    losing: NDArray[np.bool_]
    won_in_third: NDArray[np.bool_]
    """Those that a bite in the third row wins."""
    won_in_second: NDArray[np.bool_]
    """Those won by a bite in the second row that shortens the third too."""


def sheet(third: int, **settings: Unpack[Settings]) -> Sheet:
    """Solve the positions with this third row, to well past where its family ends or repeats."""
    check(settings)
    if passes.checked_third(third) > MAX_THIRD:
        raise TooLargeError(f"A sheet can be plotted only up to a third row of {MAX_THIRD:,}.")
    height, width = 4 * third // 5 + 8, third + 12
    solved = passes.solved(Extent(third, third + width), None, settings)
    losing, in_third, in_second = np.zeros((3, height, width), np.bool_)
    level = np.array(solved.diagonal[:third], np.int64)
    for place in range(width):
        second = third + place
        firsts = np.array(solved.across(second, third))
        for members, rows in ((losing, firsts[-1:]), (in_third, firsts[:-1]), (in_second, level)):
            gaps = rows - second
            members[gaps[(rows > 0) & (gaps >= 0) & (gaps < height)], place] = True
    return Sheet(third, losing, in_third, in_second)
