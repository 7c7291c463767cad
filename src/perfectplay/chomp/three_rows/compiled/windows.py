"""A family's set `taken`, in four words.

The first rows that a family takes spread both ways from its first one, and leave no holes
behind. So two windows of 64 bits hold the ragged edges, and all between them is taken:

    p ->     level only  | low window |  all taken  | high window |  level only
                         ^ low_at                   ^ high_at

No theorem says that this is enough. `moved` checks that it loses nothing, every time.
"""

from typing import TypeAlias

from perfectplay.chomp.sieve.lowlevel.intrinsics import (
    Bytes,
    load_word,
    lowest_bit,
    shift_down,
)
from perfectplay.jit import inlined

Windows: TypeAlias = tuple[int, int, int, int]
"""low_at, low, high_at and high. Both places are multiples of 8, and at least 64 apart."""

FULL = -1


@inlined
def set_bit(data: Bytes, byte: int, bit: int) -> None:
    """Set the bit that lies `bit` places past the start of `byte`."""
    data[byte + (bit >> 3)] |= 1 << (bit & 7)


@inlined
def full_bytes(word: int) -> int:
    """Count the set bits at the bottom of a word, rounded down to whole bytes and at most 56."""
    return lowest_bit(~word | 1 << 56) & 56


@inlined
def _shifted(word: int, places: int) -> int:
    """Shift a word up by any number of places, or down if that is negative."""
    if places >= 64 or places <= -64:
        return 0
    return word << places if places >= 0 else shift_down(word, -places)


@inlined
def _from_bit(place: int) -> int:
    """Return a word with every bit set from `place` up."""
    return _shifted(FULL, max(place, 0))


@inlined
def bits_at(windows: Windows, place: int) -> int:
    """Return the 64 bits from `place` on, without those that only the level has."""
    low_at, low, high_at, high = windows
    between = _from_bit(low_at + 64 - place) & ~_from_bit(high_at - place)
    return _shifted(low, low_at - place) | between | _shifted(high, high_at - place)


@inlined
def moved(windows: Windows, place: int, data: Bytes, level: int) -> tuple[Windows, bool]:
    """Move the low window to `place` and the high one to the next hole; say if nothing was lost.

    Bits under `place` are dropped. Bit p of the level is in byte `level` + p // 8 of `data`.
    """
    low_at, _, high_at, high = windows
    new_low = bits_at(windows, place) | load_word(data, level + (place >> 3))
    new_at = place + 64
    above = bits_at(windows, new_at) | load_word(data, level + (new_at >> 3))
    if above == FULL and high_at > new_at:
        new_at, above = high_at, high
    new_at += full_bytes(above)
    new_high = bits_at(windows, new_at) | load_word(data, level + (new_at >> 3))
    kept = new_at + 64 - high_at  # How many bits of the old high window the new one reaches.
    whole = low_at <= place + 64 and kept > 0 and _shifted(high, -kept) == 0
    return (place, new_low, new_at, new_high), whole
