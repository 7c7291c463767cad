"""The sizes that the kernels, their driver and the cost estimate share.

They become part of the machine code. Naming `perfectplay.jit` here has a change compile it again.
"""

GROUP = 32
"""Second rows that are solved through the same two windows."""
BAND = 16 * GROUP
"""Second rows that one thread takes at a time."""
LEADING_THIRDS = 2 * BAND
"""Third rows at the head of a band whose first rows are recorded, to find where periods start."""
LONGEST_CYCLE = 1 << 14
"""The most steps in which a state must come back."""


def column_bytes(third: int) -> int:
    """Return the room for a column of the sheet, when the longest third row is `third`.

    Gaps reach about 0.71 of the third row, and the kernels check that they fit. An odd number of
    cache lines keeps the columns of a group from competing for the same places in the cache.
    """
    return ((BAND + 3 * third // 4 + 512) // 512 + 1 | 1) * 64


def tile_thirds(open_thirds: int) -> int:
    """Return how many third rows make a tile: about a millisecond of work, or a few."""
    return min(max(open_thirds // 16, 2048), 8192)
