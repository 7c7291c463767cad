"""Reading and checking packed lists with NumPy, many groups at once, so that nothing is compiled.

This is the twin of the kernels in `sieve/lists`, whose `packing.py` has the picture of the bytes.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Words = NDArray[np.int64]
Hashes = NDArray[np.uint64]

GROUP, ENTRY_BYTES, LOW_HALF = 256, 16, 0xFFFFFFFF
MOST_GROUP_BYTES = 9 * GROUP + 64
GROUPS_AT_ONCE = 1 << 12  # Their words stay in the processor's cache.


class BadDirectoryError(Exception):
    """A directory entry failed its check."""


class BadListError(Exception):
    """A group failed its check."""


class Groups(NamedTuple):
    """Some groups that passed their checks."""

    first: Words
    """The highest rank of each."""
    start: Words
    end: Words
    members: Words


def _mix(words: Hashes) -> Hashes:
    """Scramble each word, as the last stage of SplitMix64 does."""
    words = (words ^ words >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    words = (words ^ words >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return words ^ words >> np.uint64(31)


def _fold(check: Hashes, *columns: Words) -> Hashes:
    """Return each `check` with its word of every one of `columns` mixed in."""
    for words in columns:
        check = _mix(check ^ words.view(np.uint64))
    return check


class GroupReader:
    """The lists of a tablebase. Every byte is checked before it is used."""

    def __init__(self, data: NDArray[np.uint8], directory: Words, key: int) -> None:
        """Read from the two files' contents, whose checks begin with `key`."""
        self.data, self.entries, self.key = data, directory.reshape(-1, 2), key
        # The word that starts at each byte.
        self.words: Words = np.ndarray(max(0, len(data) - 7), "<i8", data, strides=(1,))

    def lists_of(self, bases: Words) -> tuple[Words, Words]:
        """Return where the list of each base starts, and how many ranks it has."""
        offsets, stored = self.entries[bases].T.copy()
        counts = stored & LOW_HALF
        check = _fold(_mix((bases ^ self.key).view(np.uint64)), offsets, counts)
        sound = (check >> np.uint64(32) | np.uint64(1)) == stored.view(np.uint64) >> np.uint64(32)
        room = len(self.data) - ENTRY_BYTES * -(-counts // GROUP)
        if not (sound & (offsets >= 0) & (offsets <= room)).all():
            raise BadDirectoryError
        return offsets, counts

    def _first_ranks(self, offsets: Words, counts: Words, numbers: Words) -> Words:
        """Return the highest rank of a group of each list, or -1 past the list's last group."""
        inside = numbers * GROUP < counts
        return np.where(inside, self.words[(offsets + ENTRY_BYTES * numbers) * inside], -1)

    def groups(self, bases: Words, numbers: Words) -> Groups:
        """Check and locate the group of each of `bases` that has the number in `numbers`."""
        offsets, counts = self.lists_of(bases)
        index = offsets + ENTRY_BYTES * numbers
        stored, after_index = self.words[index + 8], ENTRY_BYTES * -(-counts // GROUP)
        start = np.where(numbers, self.words[np.maximum(0, index - 8)] & LOW_HALF, after_index)
        end = stored & LOW_HALF
        length = end - start
        if not (
            (length > 8) & (length <= MOST_GROUP_BYTES) & (offsets + end <= len(self.data))
        ).all():
            raise BadListError
        first, following = (self._first_ranks(offsets, counts, numbers + n) for n in (0, 1))
        check = _fold((bases ^ self.key).view(np.uint64), numbers, start, end, first, following)
        start, end = offsets + start, offsets + end
        for at in range(0, int(length.max(initial=0)) - 8, 8):
            longer = slice(None) if at < length.min() - 8 else np.flatnonzero(at < length - 8)
            check[longer] = _fold(check[longer], self.words[start[longer] + at])
        if ((_fold(check, self.words[end - 8]) ^ stored.view(np.uint64)) >> np.uint64(32)).any():
            raise BadListError
        return Groups(first, start, end, np.minimum(GROUP, counts - numbers * GROUP))

    def check_all(self) -> None:
        """Check every entry and every group."""
        bases = np.arange(len(self.entries))
        sizes = -(-self.lists_of(bases)[1] // GROUP)
        owners = np.repeat(bases, sizes)
        numbers = np.arange(len(owners)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
        for start in range(0, len(owners), GROUPS_AT_ONCE):
            part = slice(start, start + GROUPS_AT_ONCE)
            self.groups(owners[part], numbers[part])

    def listed(self, bases: Words, ranks: Words) -> NDArray[np.bool_]:
        """Say for each of `bases` whether its rank in `ranks` is on its list."""
        found = np.zeros(len(bases), np.bool_)
        offsets, counts = self.lists_of(bases)
        for start in range(0, len(bases), GROUPS_AT_ONCE):
            part = start + np.flatnonzero(counts[start : start + GROUPS_AT_ONCE])
            if len(part):
                numbers = self._find_groups(offsets[part], counts[part], ranks[part])
                # The search went by unchecked bytes, but a check covers the two that it ended on.
                found[part] = self._holds(self.groups(bases[part], numbers), ranks[part])
        return found

    def _find_groups(self, offsets: Words, counts: Words, ranks: Words) -> Words:
        """Return the number of the group of each list in which its rank would be."""
        numbers = np.zeros_like(ranks)
        for bit in reversed(range(int(counts.max() // GROUP).bit_length())):
            further = numbers + (1 << bit)
            numbers = np.where(
                self._first_ranks(offsets, counts, further) >= ranks, further, numbers
            )
        return numbers

    def _holds(self, groups: Groups, ranks: Words) -> NDArray[np.bool_]:
        """Say for each of `groups` whether it holds its rank in `ranks`."""
        width = self.data[groups.start].astype(np.int64)
        highs, distance = groups.start + 1 + groups.members * width, groups.first - ranks
        places = highs[:, None] + np.arange((groups.end - highs).max())
        inside = places < groups.end[:, None]
        bits = np.unpackbits(self.data[places * inside] * inside, axis=1, bitorder="little")
        # The i-th one, with h zeros before it, is the member whose distance has the high part h.
        which, bit = np.nonzero(bits)
        member = np.arange(len(which)) - (np.cumsum(groups.members) - groups.members)[which]
        near = bit - member == (distance >> 8 * width)[which]
        which, member = which[near], member[near]
        low = self.words[groups.start[which] + 1 + member * width[which]]
        same = (low ^ distance[which]) & (1 << 8 * width[which]) - 1 == 0
        return np.isin(np.arange(len(ranks)), which[same])
