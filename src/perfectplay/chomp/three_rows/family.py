"""The losing positions that share a third row."""

from typing import NamedTuple


class Family(NamedTuple):
    """How the losing positions with one third row end, or repeat, as the second row grows."""

    third: int
    """The length of the third row."""
    period: int
    """The least period of the gaps, or 0 if the family ends."""
    start: int
    """The least second row from which `gaps` holds, or the last one of a family that ends."""
    gaps: tuple[int, ...]
    """The first row less the second, for each second row of one period from `start`."""


def first_row(family: Family, second: int) -> int:
    """Return the first row that loses with a `second` from the family's start on, or else 0."""
    if not family.period:
        return second if second == family.start else 0
    return second + family.gaps[(second - family.start) % family.period]
