"""Lists of losing ranks, packed to about 1.3 bytes each, the same in memory and on disk.

The directory has 16 bytes for each base, and a base's list is an index followed by groups of up to
256 ranks, highest first. All numbers are little-endian.

    directory   | offset of the list: 8 | ranks in it: 4    | check: 4 |
    index       | first rank: 8         | end of group: 4   | check: 4 |    one for each group
    group       | width: 1 | low parts: `width` bytes each | high parts: whole 8-byte words |

A group holds each rank's distance below the first, by the Elias-Fano method. The low `width` bytes
are kept as they are, and the rest, h, of the i-th distance sets bit h + i of the high parts.
"""

from typing import NamedTuple

import numpy as np

from perfectplay.chomp.sieve.lowlevel.intrinsics import (
    Bytes,
    Words,
    count_bits,
    load_word,
    pick,
    shift_down,
    store_word,
    without_refcount,
    wrapping_mul,
)
from perfectplay.chomp.sieve.lowlevel.ranks_kernel import get
from perfectplay.jit import inlined, kernel

GROUP = 256
ENTRY_BYTES = 16
LOW_HALF = 0xFFFFFFFF


class Lists(NamedTuple):
    """The lists of the bases that are solved."""

    data: Bytes
    directory: Words
    """Two words for each base."""
    key: int
    """Goes into every check, so that a list from another split fails them."""
    trusted: bool = False
    """Whether they never left this process's memory, so that pulling marks need not check them."""


@inlined
def mix(word: int) -> int:
    """Scramble a word, one to one. This is the last stage of SplitMix64."""
    word = wrapping_mul(word ^ shift_down(word, 30), 0xBF58476D1CE4E5B9 - (1 << 64))
    word = wrapping_mul(word ^ shift_down(word, 27), 0x94D049BB133111EB - (1 << 64))
    return word ^ shift_down(word, 31)


@inlined
def entry_check(key: int, base: int, offset: int, count: int) -> int:
    """Return the check of a directory entry. It is odd, so that an entry of zeros fails."""
    return shift_down(mix(mix(mix(key ^ base) ^ offset) ^ count), 32) | 1


@inlined
def list_of(lists: Lists, base: int) -> tuple[int, int]:
    """Return where the list of `base` starts, and how many ranks it has."""
    return get(lists.directory, 2 * base), get(lists.directory, 2 * base + 1) & LOW_HALF


@inlined
def group_count(count: int) -> int:
    """Return the number of groups in a list of `count` ranks."""
    return (count + GROUP - 1) // GROUP


@inlined
def first_rank(data: Bytes, offset: int, count: int, group: int) -> int:
    """Return the highest rank of a group of the list at `offset`, or -1 past its last group."""
    return load_word(data, offset + ENTRY_BYTES * group) if group * GROUP < count else -1


@inlined
def group_start(data: Bytes, offset: int, count: int, group: int) -> int:
    """Return where a group starts, counted from its list's start; one past the last is the end."""
    if group == 0:
        return ENTRY_BYTES * group_count(count)
    return load_word(data, offset + ENTRY_BYTES * group - 8) & LOW_HALF


@inlined
def _group_check(data: Bytes, seed: int, offset: int, count: int, group: int) -> int:
    """Return the check of a group's bytes, its place, and the ranks that it answers for."""
    start, end = (
        group_start(data, offset, count, group),
        group_start(data, offset, count, group + 1),
    )
    check = seed
    bounds = first_rank(data, offset, count, group), first_rank(data, offset, count, group + 1)
    for word in (group, start, end, bounds[0], bounds[1]):
        check = mix(check ^ word)
    for at in range(offset + start, offset + end - 8, 8):
        check = mix(check ^ load_word(data, at))
    return shift_down(mix(check ^ load_word(data, offset + end - 8)), 32)


@inlined
def packed_bound(count: int) -> int:
    """Return a number of bytes that `pack` never needs more than."""
    return 9 * count + 64


@inlined
def _pack_highs(members: Words, low_bits: int, data: Bytes, at: int) -> int:
    """Write the high parts of a group's `members` at `at`, and return where they end."""
    first, last = get(members, 0), len(members) - 1
    last_bit = ((first - get(members, last)) >> low_bits) + last
    end = at + 8 * (last_bit // 64 + 1)
    data[at:end] = 0
    word = before = 0
    for index in range(len(members)):
        bit = ((first - get(members, index)) >> low_bits) + index
        word = pick(bit >> 6 != before, 0, word) | 1 << (bit & 63)
        before = bit >> 6
        store_word(data, at + 8 * before, word)
    return end


@kernel
def pack(ranks: Words, count: int, data: Bytes, offset: int, seed: int) -> int:
    """Write the first `count` of `ranks` as a list at `offset`, and return where it ends.

    `seed` is the key XOR the base's rank. There must be room for `packed_bound(count)` bytes.
    """
    ranks, data = without_refcount(ranks), without_refcount(data)
    at = offset + ENTRY_BYTES * group_count(count)
    for group in range(group_count(count)):
        members = ranks[group * GROUP : min(count, (group + 1) * GROUP)]
        first = get(members, 0)
        width = 1
        # A further byte for each rank pays once the high parts take more than that.
        while (first - members[-1]) >> (8 * width) > 8 * len(members):
            width += 1
        data[at] = width
        if width == 1:  # Nearly all are, and this loop is vectorised.
            for index in range(len(members)):
                data[np.uint64(at + 1 + index)] = first - get(members, index)
        else:
            for index in range(len(members)):
                store_word(data, at + 1 + index * width, first - get(members, index))
        at = _pack_highs(members, 8 * width, data, at + 1 + len(members) * width)
        store_word(data, offset + ENTRY_BYTES * group, first)
        store_word(data, offset + ENTRY_BYTES * group + 8, at - offset)
    for group in range(group_count(count)):
        check = _group_check(data, seed, offset, count, group)
        place = offset + ENTRY_BYTES * group + 8
        store_word(data, place, load_word(data, place) | check << 32)
    return at


@inlined
def group_parts(data: Bytes, offset: int, count: int, group: int) -> tuple[int, int, int, int]:
    """Return a group's number of ranks, its width, and where its low and high parts start."""
    members = min(GROUP, count - group * GROUP)
    lows = offset + group_start(data, offset, count, group) + 1
    width = get(data, lows - 1)
    return members, width, lows, lows + members * width


@kernel
def write_directory_entries(
    lists: Lists, bases: Words, counts: Words, ends: Words, offset: int
) -> None:
    """Write the directory entries of `bases`, whose lists end at `ends`, counted from `offset`."""
    for index in range(len(bases)):
        base, count = bases[index], counts[index]
        start = offset + (ends[index - 1] if index else 0)
        lists.directory[2 * base] = start
        lists.directory[2 * base + 1] = count | entry_check(lists.key, base, start, count) << 32


@inlined
def entry_is_sound(lists: Lists, base: int) -> bool:
    """Whether the directory entry of `base` passes its check, and its index lies in the data."""
    offset, count = list_of(lists, base)
    stored = shift_down(get(lists.directory, 2 * base + 1), 32)
    inside = 0 <= offset <= len(lists.data) - ENTRY_BYTES * group_count(count)
    return inside and stored == entry_check(lists.key, base, offset, count)


@inlined
def group_is_sound(lists: Lists, base: int, group: int) -> bool:
    """Whether a group of a sound entry passes its check, and is safe to unpack."""
    data, (offset, count) = lists.data, list_of(lists, base)
    start = offset + group_start(data, offset, count, group)
    end = offset + group_start(data, offset, count, group + 1)
    if not offset < start < end - 8 or end > len(data):
        return False
    members, width, _, highs = group_parts(data, offset, count, group)
    if not (1 <= width <= 7 and highs < end and (end - highs) % 8 == 0):
        return False
    for at in range(highs, end, 8):
        members -= count_bits(load_word(data, at))
    stored = shift_down(load_word(data, offset + ENTRY_BYTES * group + 8), 32)
    return members == 0 and stored == _group_check(data, lists.key ^ base, offset, count, group)
