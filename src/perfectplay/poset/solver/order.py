"""A poset as bit masks.

Its elements are numbered from 0 so that lower ones come first, and a set of them is a mask.
"""

from collections.abc import Iterator
from typing import TypeAlias

Order: TypeAlias = tuple[int, ...]
"""For each element, the mask of it and all that lie above it."""


def members(mask: int) -> Iterator[int]:
    """Yield the elements of a set, the least first."""
    while mask:
        yield (mask & -mask).bit_length() - 1
        mask &= mask - 1
