"""Finding the losing positions of one dense block, from its highest rank down.

Block (r, floor) is solved in steps, one for each length of row r, shortest first:

    won[r]    | row r longest | ... | row r = floor + 1 | row r = floor |
                  a leaf, last         the second step     the first step

A step is a block of r - 1 rows. Each losing position in it leaves a dead prefix: its rows that are
longer than row r. Whatever starts with that prefix in a later step can bite to it, and so is won.
`dead[r]` gathers those prefixes, all lengthened to r - 1 rows, and each step begins as its slice of
`won[r]` joined with `dead[r]`.

The short prefixes of a step all come from that step's own first step, which has just lengthened
them for itself. So each block passes them up once, one row longer, and nothing is done twice.
"""

import numpy as np

from perfectplay.chomp.sieve.core.workspace import Workspace
from perfectplay.chomp.sieve.lowlevel.bitsets import (
    clear,
    get_bit,
    lengthen,
    lengthened,
    merge,
    set_bit,
)
from perfectplay.chomp.sieve.lowlevel.intrinsics import (
    LANES,
    VECTOR_BITS,
    Vector,
    busy_lanes,
    every_lane,
    lane_of,
    load_vector,
    load_window,
    low_bits,
    pick,
    read_flag,
    store_vector,
    top_bit,
    without_refcount,
)
from perfectplay.chomp.sieve.lowlevel.ranks_kernel import get, size
from perfectplay.jit import inlined, kernel

FINISHED, PAUSED, FULL, STOPPED, DAMAGED = range(5)


@inlined
def _solve_leaf(
    work: Workspace, alive: Vector, rows: int, origin: int, count: int, short_from: int
) -> tuple[int, Vector]:
    """List the losing positions among `alive`: each loses unless it can bite to one that does.

    Returns the new length of `work.found`, and the dead prefixes: the losing positions, and the
    parents of those that rank at `short_from` or above, which are their short prefixes lengthened.

    Over half of `alive` loses. So every member is visited, with no branch on its outcome, and the
    masks are fetched without waiting for one another.
    """
    table = rows * VECTOR_BITS * LANES
    won = lengthened_prefixes = every_lane(0)
    busy = busy_lanes(alive)
    lane = top_bit(busy | 1)
    word = lane_of(alive, lane)
    while busy:
        bit = top_bit(word)
        rank = 64 * lane + bit
        if_won = lane_of(won, lane) << (63 - bit) >> 63  # All ones, which is -1, or else 0.
        if_short = (short_from - 1 - rank) >> 63
        work.found[np.uint64(count)] = origin + rank
        count += 1 + if_won
        parents = load_vector(work.masks, table + rank * LANES) & ~every_lane(if_won)
        won = won | parents
        lengthened_prefixes = lengthened_prefixes | parents & every_lane(if_short)
        # Stay in this lane while its word has bits left, and then go to the next busy one.
        word ^= 1 << bit
        lower_lanes = busy ^ 1 << lane
        next_lane = top_bit(lower_lanes | 1)
        busy, lane = pick(word, busy, lower_lanes), pick(word, lane, next_lane)
        word = pick(word, word, lane_of(alive, next_lane))
    return count, lengthened_prefixes | alive & ~won


@inlined
def _solve_row(work: Workspace, start: int, members: int, origin: int, count: int) -> int:
    """List the one losing position, if any, of a step of a single row; return the new count."""
    won, dead = work.levels[2]["won"], work.levels[2]["dead"]
    word = (members - 1) >> 6 & -LANES
    wanted = low_bits(members - 64 * word)
    while word >= 0:
        alive = wanted & ~(
            load_window(work.bits, won + word, start) | load_vector(work.bits, dead + word)
        )
        busy = busy_lanes(alive)
        if busy:
            lane = top_bit(busy)
            rank = 64 * (word + lane) + top_bit(lane_of(alive, lane))
            work.found[np.uint64(count)] = origin + rank
            return count + 1
        wanted = every_lane(-1)
        word -= LANES
    return count


@kernel
def solve_block(work: Workspace, floor: int, pause_at: int, count: int) -> tuple[int, int]:
    """Add the losing positions of the top block to the `count` that `work.found` holds.

    The top level's `won` and `dead` must be ready; its `won` is left unchanged. Work pauses before
    the step `pause_at`, and goes on if that is given as the next `floor`. Returns the new count,
    and FINISHED, PAUSED, FULL (`work.found` is too small) or STOPPED.
    """
    work = without_refcount(work)
    bits, sizes, levels = work.bits, work.sizes, work.levels
    rows = top = len(levels) - 1
    origin = 0  # The rank, in the top block, at which the block in hand starts.
    levels[top]["first_floor"] = -1  # Nothing lies above the top, to pass prefixes up to.
    while True:
        if count + VECTOR_BITS > len(work.found):
            return count, FULL
        level = levels[np.uint64(rows)]
        won, dead = level["won"], level["dead"]
        remaining = size(sizes, rows, floor)
        finished, fresh, start = True, count, 0

        if remaining <= work.leaf_bits:
            known = load_vector(bits, won) | lengthened(bits, sizes, dead, rows, floor)
            count, _ = _solve_leaf(work, low_bits(remaining) & ~known, rows, origin, count, 0)
        elif rows == top and floor >= pause_at:
            return count, PAUSED
        else:
            start = size(sizes, rows, floor + 1)
            members = remaining - start
            finished = not get_bit(bits, won, remaining - 1) | get_bit(bits, dead, members - 1)
            if finished:
                # All its rows are equal and it loses, so the rest of the block bites to it.
                work.found[np.uint64(count)] = origin + remaining - 1
                count += 1
            elif rows == 2:
                count = _solve_row(work, start, members, origin + start, count)
            elif members <= work.leaf_bits:
                prefixes = load_vector(bits, dead)
                alive = low_bits(members) & ~(load_window(bits, won, start) | prefixes)
                short_from = size(sizes, rows - 1, floor + 1)
                count, more = _solve_leaf(work, alive, rows - 1, origin + start, count, short_from)
                store_vector(bits, dead, prefixes | more)
                fresh = count  # So none is left to mark one by one.
            else:
                if read_flag(work.stop):
                    return count, STOPPED
                level["origin"], level["floor"] = origin, floor
                rows, origin = rows - 1, origin + start
                level = levels[np.uint64(rows)]
                level["first_floor"], level["first_found"] = floor, count
                merge(bits, level["won"], won, start, dead, members)
                clear(bits, level["dead"], size(sizes, rows - 1, floor))
                continue

        step_origin = origin + start
        if finished:
            if rows == top:
                return count, FINISHED
            # This block was a step of the one above, which has its short prefixes already.
            fresh, step_origin = level["later_found"], origin
            rows += 1
            level = levels[np.uint64(rows)]
            origin, floor, dead = level["origin"], level["floor"], level["dead"]

        for index in range(fresh, count):
            set_bit(bits, dead, get(work.found, index) - step_origin)
        if floor == level["first_floor"]:
            level["later_found"] = count
            if count > level["first_found"]:
                lengthen(bits, sizes, levels[np.uint64(rows + 1)]["dead"], dead, rows, floor + 1)
        floor += 1
