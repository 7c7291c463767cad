"""The method on Python's own integers: the version to read, and the twin of the kernels.

A position is its rows (p, q, r). For each q and r at most one p loses: the least p >= q from
which no bite reaches a loss. Sets of first rows are integers, with a bit for each gap p - q:

    sheet[q]   (p, q, r') loses for some r' < r               a bite in the third row
    level      (p, q', q') loses for some q' < r              one in the second that cuts the third
    taken      that, or (p, q', r) loses for some q' < q      any bite in the second row

`level` belongs to no q, so its bits stand for p itself.
"""

import itertools
import math
from collections.abc import Iterator

from perfectplay.chomp.three_rows.costs import Extent
from perfectplay.chomp.three_rows.family import Family


class Sheet:
    """For each second row, the gaps that lose with one of the third rows solved so far."""

    def __init__(self) -> None:
        """Start with no third row solved."""
        self.columns: list[int] = []
        self.tail = [0]  # From `repeats_from` on, column q is tail[q % len(tail)].
        self.repeats_from = 0

    def column(self, second: int) -> int:
        """Return the set of gaps for a second row, adding columns from the tail as needed."""
        while len(self.columns) <= second:
            self.columns.append(self.tail[len(self.columns) % len(self.tail)])
        return self.columns[second]

    def add(self, family: Family) -> None:
        """Add a family from its start on, in the columns that there are and in the tail."""
        _, period, start, gaps = family
        self.repeats_from = max(self.repeats_from, start if period else start + 1)
        if period:
            self.tail *= math.lcm(len(self.tail), period) // len(self.tail)
            for phase in range(len(self.tail)):
                self.tail[phase] |= 1 << gaps[(phase - start) % period]
            for second in range(start, len(self.columns)):
                self.columns[second] |= 1 << gaps[(second - start) % period]


def solve(extent: Extent) -> Iterator[tuple[list[int], Family | None]]:
    """Yield for each third row r the gaps that lose for q = r, r + 1, ..., and then its family.

    The gaps stop once the family is known. They also stop at the extent's second row, and a
    family that is not known by then is None.
    """
    sheet = Sheet()
    level = 1  # With no first row, the poison has been eaten, and the player to move has won.
    for third in range(extent.third + 1):
        gaps, family = _follow(third, sheet, level >> third, extent.second)
        level |= 1 << third + gaps[0]
        if family:
            sheet.add(family)
        else:
            sheet.repeats_from = third + len(gaps)  # Past the extent, so no more is proved.
        yield gaps, family


def _follow(
    third: int, sheet: Sheet, taken: int, width: int | None
) -> tuple[list[int], Family | None]:
    """Find the losing gaps of one third row, up to a second of `width`, and add them to `sheet`."""
    gaps: list[int] = []
    seen: dict[tuple[int, int], int] = {}
    for second in itertools.count(third) if width is None else range(third, width + 1):
        if second >= sheet.repeats_from:
            # All that follows depends on this state alone. If it comes back, so does all that.
            earlier = seen.setdefault((second % len(sheet.tail), taken), second)
            if earlier < second:
                return gaps, _repeating(third, gaps, second - earlier)
        winning = sheet.column(second) | taken
        losing = ~winning & (winning + 1)  # The lowest bit that is not set.
        sheet.columns[second] |= losing
        gaps.append(losing.bit_length() - 1)
        if losing == 1:  # Here p = q, so every longer position can bite down to this one.
            return gaps, Family(third, 0, second, ())
        taken = (taken | losing) >> 1
    return gaps, None


def _repeating(third: int, gaps: list[int], length: int) -> Family:
    """Return the family whose last `length` gaps repeat, with its least period and start."""
    cycle = gaps[-length:]
    period = next(turn for turn in range(1, length + 1) if cycle[turn:] + cycle[:turn] == cycle)
    place = len(gaps) - length
    while place and gaps[place - 1] == gaps[place - 1 + period]:
        place -= 1
    return Family(third, period, third + place, tuple(gaps[place : place + period]))
