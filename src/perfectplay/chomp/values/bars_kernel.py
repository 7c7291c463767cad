"""Grundy values of all the bars in a box, by the sieve's dead prefixes with sets for bits.

Positions come in falling rank. A bite to column c leaves the rows above it, cuts a run of rows that
ends at some row r to exactly c, and spares the rows under r. So each position adds its value, for
every r, to the set of the prefix above the run of equal rows that ends at r. Those sets hold for as
long as the rows under r stay as they are, and they start as a copy of the sets of row r + 1:

    sets[r][p]   for each prefix of p < r rows, a set of values, one bit each

The values one bite from a position are the union, over r, of sets[r][r - 1] at its own prefix.
"""

import math

import numpy as np

from perfectplay.chomp.position import Position
from perfectplay.chomp.settings import Settings, memory_budget, reporter
from perfectplay.chomp.sieve.lowlevel.intrinsics import Words, lowest_bit, without_refcount
from perfectplay.chomp.sieve.lowlevel.ranks_kernel import flatten, full_length, get, row_count, size
from perfectplay.chomp.sieve.plan.budget import too_large
from perfectplay.chomp.sieve.plan.costs import START_BYTES
from perfectplay.chomp.sieve.plan.ranks import block_sizes
from perfectplay.jit import inlined, kernel

WORDS_PER_CALL = 1 << 27  # A fraction of a second, between chances to report and to be stopped.


@inlined
def _least_missing(sets: Words, places: Words, words: int) -> int:
    """Return the least value, from 1 up, that is in none of the sets at `places`."""
    for word in range(words):
        union = int(word == 0)
        for place in places:
            union |= get(sets, place + word)
        if union != -1:
            return 64 * word + lowest_bit(~union)
    return -1  # A position has fewer bites than a set has bits.


@kernel
def _visit(
    sizes: Words, sets: Words, starts: Words, words: int, lengths: Words, count: int, bars: Words
) -> None:
    """Value the `count` positions after the one in `lengths`, which moves, and note each bar's.

    Values are kept one too high, so that the lone poison is 1 and the empty board adds nothing.
    """
    sizes, sets, starts, lengths = without_refcount((sizes, sets, starts, lengths))
    rows = row_count(sizes)
    prefix_ranks, places = np.zeros(rows + 1, np.int64), np.zeros(rows, np.int64)
    for _ in range(count):
        grown = 1
        while lengths[grown] == full_length(sizes, grown):
            grown += 1
        floor = lengths[grown] + 1
        lengths[1 : grown + 1] = floor
        for row in range(grown - 1, 0, -1):
            for prefix in range(row):
                source, target = starts[row + 1, prefix], starts[row, prefix]
                for word in range(size(sizes, prefix, floor) * words):
                    sets[np.uint64(target + word)] = get(sets, source + word)

        for row in range(1, rows + 1):
            places[row - 1] = starts[row, row - 1] + prefix_ranks[row - 1] * words
            prefix_ranks[row] = prefix_ranks[row - 1] + size(sizes, row, lengths[row] + 1)
        value = _least_missing(sets, places, words)

        prefix = 0
        for row in range(1, rows + 1):
            if row > 1 and lengths[row] < lengths[row - 1]:
                prefix = row - 1
            place = starts[row, prefix] + prefix_ranks[prefix] * words
            sets[np.uint64(place + (value >> 6))] |= 1 << (value & 63)
            if prefix == 0 and (row == rows or lengths[row + 1] == 0):
                bars[row, lengths[1]] = value - 1


def _set_words(box: Position) -> int:
    """Return the number of words in one set of values."""
    return box.squares // 64 + 1


def _memory(box: Position) -> float:
    """Return the bytes that `bar_values` needs for a canonical box."""
    # Summing the block sizes over both the prefix and the row gives one binomial coefficient.
    rows, cols = min(box.height - 1, 40), box.width + 2  # Past 40 rows, a lower bound will do.
    return START_BYTES + 8.0 * _set_words(box) * math.comb(rows + cols, rows)


def bar_values(box: Position, settings: Settings) -> list[list[int]]:
    """Return the Grundy value of each bar in a canonical box, by [rows][cols] counted from 1."""
    budget = memory_budget(settings)
    if _memory(box) > budget:
        raise too_large(box, _memory(box), budget, lambda bar: _memory(bar) <= budget)
    sizes, words, end = block_sizes(box.rows), _set_words(box), 0
    starts = np.zeros((box.height + 1, box.height), np.int64)
    for row in range(1, box.height + 1):
        for prefix in range(row):
            starts[row, prefix], end = end, end + sizes[prefix][0] * words
    sets, lengths = np.zeros(end, np.int64), np.zeros(box.height + 1, np.int64)
    bars = np.zeros((box.height + 1, box.width + 1), np.int64)
    table, report, count = flatten(sizes), reporter(settings), sizes[-1][0] - 1
    stride = max(1, WORDS_PER_CALL // ((words + 16) * box.height))
    for done in range(0, count, stride):
        report(done / count)
        _visit(table, sets, starts, words, lengths, min(stride, count - done), bars)
    report(1.0)
    return [row.tolist() for row in bars]
