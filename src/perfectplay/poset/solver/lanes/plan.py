"""Where to cut a diagram into tops and blocks, and what that will cost."""

from typing import NamedTuple

import numpy as np

from perfectplay.poset.solver.diagram import ROOT, Diagram
from perfectplay.poset.solver.lanes.nodes import LANES, Array, Nodes, words_for

# The seconds of one core, fitted to boxes and graphs.
TOP_SECONDS = 60e-9  # To find a top from its address.
TOP_MOVE_SECONDS = 4e-9  # To find the block that one of its moves leads to.
WORD_SECONDS = 1e-9  # To read one word of that block.
BATCH_MOVE_SECONDS = 0.6e-9  # To try one move from one position of a block, in all lanes.
TABLE_SECONDS = 7e-9  # To put one move in a table.
BLOCK_MOVE_SECONDS = 50e-9  # To sort the moves of the top for one kind of block.

MOST_ADDRESS = 2**32 - 1  # Of a word among all blocks, and of a bit in a row.
MOST_TRIED = 8  # Of the best cuts, so many are costed with their stretches.
STRETCH_MOVES = 1 << 21  # The table of a stretch is kept to about so many.


class Plan(NamedTuple):
    """One way to solve a diagram."""

    nodes: Nodes
    cuts: list[int]
    """Where each stretch of the top ends. The blocks begin at the last."""
    setup_seconds: float
    seconds: float
    """What one pass over all positions takes on one core."""
    table_bytes: float
    """The memory of the tables, and of what the threads work in."""
    words: int
    """The size of one bit for each position."""

    def total_seconds(self, passes: int) -> float:
        """Return what the tables and so many `passes` take on one core."""
        return self.setup_seconds + passes * self.seconds

    def nbytes(self, ceiling: int) -> float:
        """Return the memory for telling apart the values up to `ceiling`."""
        copies = 1 if ceiling == 1 else 2 + (ceiling - 1).bit_length()
        return self.table_bytes + 8 * self.words * copies


def _plan_at(
    nodes: Nodes, jobs: int, cut: int, blocks: Array, tops: Array, waves: Array
) -> Plan | None:
    """Cost a `cut`, where each of the nodes `blocks` has so many `tops` in so many `waves`."""
    sizes = nodes.size[blocks]
    count, words = int(tops.sum()), int(tops @ words_for(sizes))
    batches = np.minimum(tops, tops / LANES + 0.8 * waves)
    # Moves of the top that lead to the same kind of block count as one. Only the tables show how
    # many that leaves, so the time goes by a guess and the memory by a bound.
    left, most_parts = nodes.left[blocks], min(cut, len(blocks))
    moves = left + 1 + np.minimum(left / 2 + 3, most_parts)
    seconds = count * (TOP_SECONDS + cut * TOP_MOVE_SECONDS) + words * cut * WORD_SECONDS
    seconds += float(batches @ ((sizes + LANES) * moves)) * BATCH_MOVE_SECONDS
    setup = float(sizes @ moves) * TABLE_SECONDS + len(blocks) * nodes.count * BLOCK_MOVE_SECONDS
    table = float(sizes @ (left + 1.0 + most_parts))
    nbytes = 4 * (table + count) + 60 * (len(blocks) * nodes.count + float(batches.sum()))
    row_bits = (int(sizes.max()) + LANES) * (most_parts + 1)
    if max(words, row_bits) > MOST_ADDRESS:
        return None
    return Plan(nodes, [cut], setup, seconds, nbytes + jobs * 16 * row_bits, words)


def plans_for(nodes: Nodes, jobs: int) -> list[Plan]:
    """Cost, for so many threads, every cut that can be addressed. Each top is one stretch."""
    crossings = enumerate(nodes.crossings(), start=1)
    return [plan for cut, each in crossings if (plan := _plan_at(nodes, jobs, cut, *each))]


def in_stretches(plan: Plan, most_moves: int = STRETCH_MOVES) -> Plan:
    """Return `plan` with its top cut into stretches, each with a table of about `most_moves`."""
    nodes, [end] = plan.nodes, plan.cuts
    cuts, starts, rows = [0], np.array([ROOT]), 0
    while cuts[-1] < end:
        most = max(min(most_moves // end, plan.words // 32), 3 * len(starts))
        for cut, paths in enumerate(nodes.spread(cuts[-1], starts), start=cuts[-1] + 1):
            if cut == end or paths.sum() > most:
                break
        cuts.append(cut)
        starts, rows = np.flatnonzero(paths), rows + int(paths.sum())
    return plan._replace(
        cuts=cuts[1:],
        setup_seconds=plan.setup_seconds + rows * end * TABLE_SECONDS,
        table_bytes=plan.table_bytes + 8 * rows * (end + 8),
    )


def best_plan(diagram: Diagram, ceiling: int, jobs: int, room: float) -> Plan | None:
    """Return the quickest plan for values up to `ceiling` in `room` bytes, or else a smallest."""

    def merit(plan: Plan) -> tuple[float, float]:
        """Put first the plans that fit, by their time."""
        return max(plan.nbytes(ceiling), room), plan.total_seconds(ceiling)

    best = None
    for plan in sorted(plans_for(Nodes(diagram), jobs), key=merit)[:MOST_TRIED]:
        if best and merit(best) <= merit(plan):  # Stretches only add to the costs.
            break
        plan = in_stretches(plan, int(min(STRETCH_MOVES, room / 400)))
        best = min(best or plan, plan, key=merit)
    return best
