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
    load_word,
    lowest_bit,
    or_byte,
    store_word,
)
from perfectplay.chomp.sieve.lowlevel.ranks_kernel import get
from perfectplay.jit import inlined

EVERY_RANK = 1 << 62


def _zeros_under(byte: int) -> list[int]:
    """Return how many zeros lie under each of a byte's ones, padded to eight numbers."""
    ones = [bit for bit in range(8) if byte >> bit & 1]
    return [bit - passed for passed, bit in enumerate(ones)] + [0] * (8 - len(ones))


# Each byte's eight numbers take 16 bits each, and so two words, to which one addition adds at once.
_ZEROS_UNDER = np.array([*map(_zeros_under, range(256))], np.uint16).view(np.int64).ravel()
_EACH_QUARTER = 0x0001_0001_0001_0001
_FARTHEST = 1 << 24  # More than any distance in a group of width 1.


class Scratch(NamedTuple):
    """Room to unpack one group."""

    ranks: Words
    highs: NDArray[np.uint16]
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
    index = zeros = 0
    while index < members:
        for _ in range(8):
            byte = get(data, highs)
            store_word(scratch.highs, index, _ZEROS_UNDER[np.uint64(2 * byte)] + zeros)
            store_word(scratch.highs, index + 4, _ZEROS_UNDER[np.uint64(2 * byte + 1)] + zeros)
            index += count_bits(byte)
            zeros += (8 - count_bits(byte)) * _EACH_QUARTER
            highs += 1
    # Counting from a byte well below the group keeps every place small.
    first = address + first_rank(data, offset, count, group)
    origin, first = (first - _FARTHEST) >> 3, _FARTHEST + (first & 7)
    for index in range(members):
        distance = get(scratch.highs, index) << 8 | get(data, lows + index)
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
