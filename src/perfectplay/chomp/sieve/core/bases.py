"""Solving the bases of one wave, each from the lists of the bases that it can bite to."""

import numpy as np

from perfectplay.chomp.sieve.core.block import DAMAGED, FINISHED, FULL, STOPPED, solve_block
from perfectplay.chomp.sieve.core.prefixes import (
    SOURCE,
    Sources,
    lengthen_sheets,
    open_sources,
    pull_prefixes,
)
from perfectplay.chomp.sieve.core.workspace import Workspace
from perfectplay.chomp.sieve.lists.packing import Lists, pack, packed_bound
from perfectplay.chomp.sieve.lists.unpacking import new_scratch
from perfectplay.chomp.sieve.lowlevel.bitsets import clear, set_bit
from perfectplay.chomp.sieve.lowlevel.intrinsics import (
    Bytes,
    Words,
    as_word,
    read_flag,
    without_refcount,
)
from perfectplay.chomp.sieve.lowlevel.ranks_kernel import (
    column_height,
    cut,
    get,
    row_count,
    size,
    unrank,
)
from perfectplay.jit import inlined, kernel

NEVER = 1 << 62


@inlined
def _find_sources(base_sizes: Words, base: int, lengths: Words, sources: Sources) -> int:
    """List in `sources` the bases one bite from `base`, and return how many there are.

    A bite in the top rows that is wide enough to cut the base leaves the same base as a bite in the
    base's first row does, so these are all the bases that its block can reach.
    """
    height, found = row_count(base_sizes), 0
    for col in range(lengths[1]):
        height = column_height(lengths, height, col)
        child = base
        for row in range(height, 0, -1):
            child += cut(base_sizes, row, get(lengths, row), col)
            sources[found]["base"], sources[found]["floor"] = child, col if row == 1 else lengths[1]
            found += 1
    return found


@inlined
def _all_won(work: Workspace, sources: Sources, floor: int) -> bool:
    """Whether one bite in the very top row wins the whole block: the empty prefix is dead."""
    for source in sources:
        highest = size(work.sizes, len(work.levels) - 1, source["floor"]) - 1
        if source["floor"] < floor and source["next"] == highest:
            return True
    return False


@kernel
def solve_bases(
    work: Workspace,
    lists: Lists,
    base_sizes: Words,
    bases: Words,
    data: Bytes,
    counts: Words,
    ends: Words,
) -> tuple[int, int]:
    """Solve `bases`, packing their lists into `data` and noting each one's count and end.

    Returns how many were solved, and FINISHED, STOPPED, DAMAGED, or FULL if more room is needed.
    """
    work, lists, base_sizes = (
        without_refcount(work),
        without_refcount(lists),
        without_refcount(base_sizes),
    )
    top = len(work.levels) - 1
    lengths = np.zeros(row_count(base_sizes) + 1, np.int64)
    room = np.empty(len(base_sizes), SOURCE)
    scratch = new_scratch()
    end = as_word(0)
    for index, base in enumerate(bases):
        unrank(base_sizes, row_count(base_sizes), base, lengths)
        floor, count = lengths[1], as_word(0)
        sources = room[: _find_sources(base_sizes, base, lengths, room)]
        if not open_sources(lists, sources):
            return index, DAMAGED
        if not _all_won(work, sources, floor):
            # The empty base has a workspace to itself and pulls no marks, so its top sheet is clear
            # already. Left alone, that largest of all sets takes no memory.
            for rows in range(top + (floor > 0)):
                clear(work.bits, work.levels[rows]["sheet"], size(work.sizes, rows, floor))
            if floor == 0:  # The highest rank is the empty board: the poison has been eaten.
                set_bit(work.bits, work.levels[top]["won"], size(work.sizes, top, 0) - 1)
            if not pull_prefixes(work, lists, sources, floor, scratch):
                return index, DAMAGED
            if read_flag(work.stop):
                return index, STOPPED
            lengthen_sheets(work, floor)
            count, outcome = solve_block(work, floor, as_word(NEVER), count)
            if outcome != FINISHED:
                return index, outcome
        if end + packed_bound(count) > len(data):
            return index, FULL
        end = pack(work.found, count, data, end, lists.key ^ base)
        counts[index], ends[index] = count, end
    return len(bases), FINISHED
