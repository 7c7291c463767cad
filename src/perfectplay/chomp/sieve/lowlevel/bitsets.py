"""Sets of ranks, one bit each, kept in one array of words. A set's address is its first word.

    | 512 zeros | a set ... rounded up to 512 | 512 zeros | the next set ... | 512 zeros |

The zeros let a window begin before a set. Bits past the end of a block may hold anything, so
whatever reads a block masks its last vector.
"""

from perfectplay.chomp.sieve.lowlevel.intrinsics import (
    LANES,
    Vector,
    Words,
    every_lane,
    load_vector,
    load_window,
    low_bits,
    or_byte,
    store_vector,
)
from perfectplay.chomp.sieve.lowlevel.ranks_kernel import full_length, get, size
from perfectplay.jit import inlined


@inlined
def set_bit(bits: Words, address: int, rank: int) -> None:
    """Add `rank` to the set at `address`."""
    or_byte(bits, 8 * address + (rank >> 3), 1 << (rank & 7))


@inlined
def get_bit(bits: Words, address: int, rank: int) -> int:
    """Return 1 if `rank` is in the set at `address`, and otherwise 0."""
    return get(bits, address + (rank >> 6)) >> (rank & 63) & 1


@inlined
def clear(bits: Words, address: int, count: int) -> None:
    """Empty a set of `count` bits."""
    for word in range(0, (count + 63) >> 6, LANES):
        store_vector(bits, address + word, every_lane(0))


@inlined
def merge(bits: Words, target: int, sliced: int, start: int, whole: int, count: int) -> None:
    """Overwrite `target` with `count` bits of `sliced`, from `start` on, joined with `whole`."""
    for word in range(0, (count + 63) >> 6, LANES):
        both = load_window(bits, sliced + word, start) | load_vector(bits, whole + word)
        store_vector(bits, target + word, both)


@inlined
def lengthen(bits: Words, sizes: Words, target: int, source: int, rows: int, floor: int) -> None:
    """Mark, in block (`rows`, `floor`) at `target`, all that begins with a prefix in `source`.

    The prefixes are one row shorter. For each length of the new row, those that can stand above it
    come first in `source`, so the result is ever longer beginnings of `source` laid end to end:

        source   a b c d e f
        target   a | a b c | a b c d e f
    """
    pending = every_lane(0)  # What short runs have put in the vector that is being filled.
    start = word = 0
    for length in range(full_length(sizes, rows), floor - 1, -1):
        end = start + size(sizes, rows - 1, length)
        run = load_window(bits, source + word, -start)
        while word + LANES < (end + 63) >> 6:
            store_vector(bits, target + word, load_vector(bits, target + word) | run | pending)
            pending = every_lane(0)
            word += LANES
            run = load_window(bits, source + word, -start)
        pending = pending | run & low_bits(end - 64 * word)
        start = end
    store_vector(bits, target + word, load_vector(bits, target + word) | pending)


@inlined
def lengthened(bits: Words, sizes: Words, source: int, rows: int, floor: int) -> Vector:
    """Return what `lengthen` would mark, for a block that fits in one vector."""
    marked = every_lane(0)
    start = 0
    for length in range(full_length(sizes, rows), floor - 1, -1):
        end = start + size(sizes, rows - 1, length)
        marked = marked | load_window(bits, source, -start) & low_bits(end)
        start = end
    return marked
