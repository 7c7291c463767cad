"""The kernel that solves batches: up to 64 tops of one wave, whose blocks are of one kind.

Each top has a lane. Its row is gathered from the blocks that its moves lead to, one part for each
kind of them, and ends with its own block. Turning the rows over gives a word for each position.

    lane 0   | a0 a1 .. | b0 b1 .. | own0 own1 .. |          word a0     | lane 63 .. lane 0 |
    lane 1   | a0 a1 .. | b0 b1 .. | own0 own1 .. |    ->    word a1     | lane 63 .. lane 0 |
    ...                                                      ...
    lane 63  | a0 a1 .. | b0 b1 .. | own0 own1 .. |          word own0   | lane 63 .. lane 0 |

A set bit is a losing position. So a word of the own block is the NOR of those that it moves to.

Indices are unsigned, since Numba's test for negative ones would keep loops from being vectorised.
"""

from typing import Any, NamedTuple

import numpy as np

from perfectplay.jit import inlined, kernel
from perfectplay.poset.solver.lanes.nodes import LANES, Array
from perfectplay.poset.solver.lanes.tables_kernel import Stretches

index: Any = np.uint64

VECTOR_WORDS = 12  # A shorter run is not worth the setting up of a vectorised loop.


class Blocks(NamedTuple):
    """What is known of each kind of block."""

    size: Array
    width: Array
    """The number of moves that are listed for each of its positions."""
    first_move: Array
    """Where in `moves` they begin."""
    moves: Array
    """The bit of a row that each move leads to; for one that cannot be made, the position's own."""
    parts: Array
    """For each element of the top, the first word and the length of its part of a row."""
    own: Array
    """The first word of the last part."""


@inlined
def _shuffle(source: Array, target: Array, half: int, distance: int, mask: int) -> None:
    """Interleave the two halves of `source` into `target`, swapping bits `distance` apart."""
    shift, low_bits = index(distance), index(mask)
    for pair in range(half):
        low, high = source[index(pair)], source[index(half + pair)]
        swapped = (low >> shift ^ high) & low_bits
        target[index(2 * pair)] = low ^ swapped << shift
        target[index(2 * pair + 1)] = high ^ swapped


@kernel
def _turn_over(words: Array, spare: Array, length: int) -> None:
    """Turn 64 rows of `length` words into a word for each of their columns, in place."""
    distance, mask = 32, 0xFFFFFFFF
    while distance:
        _shuffle(words, spare, 32 * length, distance, mask)
        words, spare = spare, words
        distance >>= 1
        mask ^= mask << distance


@inlined
def _move_tops(stretches: Stretches, tops: Array, moved: Array) -> None:
    """Write in each row of `moved` the address of one of `tops` after each of its moves."""
    for lane in range(len(tops)):
        for element in range(moved.shape[1]):
            moved[lane, element] = 0
        address, state = tops[lane], index(0)
        for _ in range(stretches.depth):
            row = stretches.first_row[state]
            rows = stretches.first_row[state + index(1)] - row
            while rows > 1:  # Find the last row that is not past the address.
                half = rows >> 1
                row += half * (stretches.address[index(row + half)] <= address)
                rows -= half
            address -= stretches.address[index(row)]
            state = index(stretches.onward[index(row)])
            for element in range(moved.shape[1]):
                moved[lane, element] += stretches.moved[index(row), element]


@inlined
def _gather(bits: Array, tops: Array, moved: Array, parts: Array, rows: Array, length: int) -> None:
    """OR into `rows`, each of `length` words, the blocks that the moves of `tops` lead to."""
    sources, targets = np.empty(LANES + 1, np.uint64), np.empty(LANES + 1, np.uint64)
    for element in range(moved.shape[1]):
        # Which lanes have the element cannot be foreseen, so they are listed with no branch.
        count = index(0)
        for lane in range(len(tops)):
            sources[count], targets[count] = moved[lane, element], lane * length + parts[element, 0]
            count += index(moved[lane, element] != tops[lane])
        words = index(parts[element, 1])
        if words < VECTOR_WORDS:
            for word in range(words):
                for each in range(count):
                    rows[targets[each] + word] |= bits[sources[each] + word]
        else:
            for each in range(count):
                target, source = targets[each], sources[each]
                for word in range(words):
                    rows[target + word] |= bits[source + word]


@kernel
def solve_batches(
    stretches: Stretches, blocks: Blocks, tops: Array, batches: Array, valued: Array, bits: Array
) -> None:
    """Set in `bits` the positions of `batches` that have no move to one that is set there.

    A batch is its kind of block, its first place in `tops`, and its number of lanes. If `valued` is
    not empty, the positions in it stay unset.
    """
    longest, moves = 0, blocks.moves
    for batch in range(len(batches)):
        kind = batches[batch, 0]
        longest = max(longest, blocks.own[kind] + (blocks.size[kind] + LANES - 1) // LANES)
    rows, spare = np.empty(LANES * longest, np.uint64), np.empty(LANES * longest, np.uint64)
    moved = np.empty((LANES, blocks.parts.shape[1]), np.uint32)
    for batch in range(len(batches)):
        kind, first = batches[batch, 0], batches[batch, 1]
        lanes = tops[first : first + batches[batch, 2]]
        own, words = blocks.own[kind], (blocks.size[kind] + LANES - 1) // LANES
        length = own + words
        for word in range(LANES * length):
            rows[word] = 0
        _move_tops(stretches, lanes, moved)
        _gather(bits, lanes, moved, blocks.parts[kind], rows, length)
        for lane in range(len(lanes) if len(valued) else 0):
            for word in range(words):
                rows[index(lane * length + own + word)] = valued[index(lanes[lane] + word)]
        _turn_over(rows, spare, length)

        move, width = blocks.first_move[kind], blocks.width[kind]
        for position in range(blocks.size[kind]):
            won = index(0)
            for column in range(width):
                won |= rows[moves[index(move + column)]]
            rows[index(LANES * own + position)] = ~won
            move += width

        for word in range(words):
            for bit in range(LANES):
                spare[index(bit * words + word)] = rows[index(LANES * (own + word) + bit)]
        _turn_over(spare, rows, words)
        for lane in range(len(lanes)):
            for word in range(words):
                bits[index(lanes[lane] + word)] = spare[index(LANES * word + lane)]
