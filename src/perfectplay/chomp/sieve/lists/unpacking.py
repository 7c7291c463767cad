"""Reading ranks back from the packed lists that `packing.py` describes."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from perfectplay.chomp.sieve.lists.packing import GROUP, first_rank, group_parts
from perfectplay.chomp.sieve.lowlevel.intrinsics import (
    Bytes,
    Words,
    byte_and_mask,
    count_bits,
    list_ones,
    load_word,
    lowest_bit,
    or_byte,
    prefetch,
)
from perfectplay.chomp.sieve.lowlevel.ranks_kernel import get
from perfectplay.jit import inlined

EVERY_RANK = 1 << 62
_GROUP_BYTES = 384  # A little more than most groups take.
_FARTHEST = 1 << 24  # More than any distance in a group of width 1.


class Scratch(NamedTuple):
    """Room to unpack one group."""

    ranks: Words
    places: NDArray[np.uint16]
    marks: NDArray[np.uint32]


@inlined
def new_scratch() -> Scratch:
    """Return room to unpack one group."""
    return Scratch(
        np.empty(GROUP, np.int64),
        np.empty(GROUP + 16, np.uint16),
        np.empty(GROUP, np.uint32),
    )


@inlined
def mark_group(
    data: Bytes, offset: int, count: int, group: int, bits: Words, address: int, scratch: Scratch
) -> None:
    """Set bit `address` + rank of `bits` for each rank of a group whose width is 1.

    This is the tuned twin of `unpack_range`, for the groups that nearly all marks come from. Its
    passes have no branch that depends on the data, and the middle one is vectorised.
    """
    members, _, lows, highs = group_parts(data, offset, count, group)
    index = passed = 0
    while index < members:
        index = list_ones(scratch.places, index, load_word(data, highs + (passed >> 3)), passed)
        passed += 64
    for ahead in range(_GROUP_BYTES, 2 * _GROUP_BYTES, 64):  # The group after the next.
        prefetch(data, highs + ahead)
    # Counting from a byte well below the group keeps every place small.
    first = address + first_rank(data, offset, count, group)
    origin, first = (first - _FARTHEST) >> 3, _FARTHEST + (first & 7)
    for index in range(members):
        # A high part is the number of zeros before its bit.
        distance = (get(scratch.places, index) - index) << 8 | get(data, lows + index)
        scratch.marks[np.uint64(index)] = byte_and_mask(first, distance)
    for index in range(members):
        mark = get(scratch.marks, index)
        or_byte(bits, origin + (mark >> 8), mark)


@inlined
def unpack_range(
    data: Bytes, offset: int, count: int, group: int, least: int, most: int, ranks: Words
) -> int:
    """Write a group's ranks from `most` down to `least` into `ranks`; return how many there are."""
    first = first_rank(data, offset, count, group)
    members, width, lows, highs = group_parts(data, offset, count, group)
    least_high = (first - most) >> 8 * width
    index = passed = kept = 0
    while index < members:
        word = load_word(data, highs + (passed >> 3))
        # A high part is the number of zeros before its bit.
        if passed + 64 - index - count_bits(word) < least_high:
            index += count_bits(word)
            word = 0
        while word:
            low = load_word(data, lows + index * width) & ((1 << 8 * width) - 1)
            rank = first - ((passed + lowest_bit(word) - index) << 8 * width | low)
            if rank < least:
                return kept
            ranks[np.uint64(kept)] = rank
            kept += rank <= most
            word &= word - 1
            index += 1
        passed += 64
    return kept


@inlined
def find_group(data: Bytes, offset: int, count: int, rank: int, group: int) -> int:
    """Return the group in which `rank` would be, which is known not to come before `group`."""
    stride = 1
    while first_rank(data, offset, count, group + stride) >= rank:
        group, stride = group + stride, 2 * stride
    while stride > 1:
        stride >>= 1
        group += stride if first_rank(data, offset, count, group + stride) >= rank else 0
    return group
