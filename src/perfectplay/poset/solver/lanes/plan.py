"""Where to cut a diagram into tops and blocks, and what that will cost."""

from typing import NamedTuple

import numpy as np

from perfectplay.poset.solver.diagram import ROOT, Diagram
from perfectplay.poset.solver.lanes.nodes import LANES, Array, Nodes, words_for

# The seconds of one core, fitted to boxes, graphs and random posets.
TOP_SECONDS = 60e-9  # To find a top from its address.
TOP_MOVE_SECONDS = 2e-9  # To find the block that one of its moves leads to.
WORD_SECONDS = 0.3e-9  # To read one word of that block.
BATCH_MOVE_SECONDS = 0.6e-9  # To try one move from one position of a block, in all lanes.
TABLE_SECONDS = 3e-9  # To put one move in a table.
BLOCK_MOVE_SECONDS = 50e-9  # To sort the moves of the top for one kind of block.

MOST_WORDS = 2**32 - 1  # Addresses, and places in tables, have 32 bits.
MOST_TRIED = 8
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
    words: int
    """The size of one bit for each position."""

    def total_seconds(self, passes: int) -> float:
        """Return what the tables and so many `passes` take on one core."""
        return self.setup_seconds + passes * self.seconds

    def nbytes(self, ceiling: int) -> float:
        """Return the memory for telling apart the values up to `ceiling`."""
        copies = 1 if ceiling == 1 else 2 + (ceiling - 1).bit_length()
        return self.table_bytes + 8 * self.words * copies


def _plan_at(nodes: Nodes, cut: int, blocks: Array, tops: Array, waves: Array) -> Plan:
    """Cost a `cut`, where each of the nodes `blocks` has so many `tops` in so many `waves`."""
    sizes = nodes.size[blocks]
    count, words = int(tops.sum()), int(tops @ words_for(sizes))
    batches = np.minimum(tops, tops / LANES + 0.8 * waves)
    moves = min(nodes.count, 1.5 * (nodes.count - cut) + 4)
    table = float(sizes.sum()) * moves
    seconds = count * (TOP_SECONDS + cut * TOP_MOVE_SECONDS) + words * cut * WORD_SECONDS
    seconds += float(batches @ (sizes + LANES)) * moves * BATCH_MOVE_SECONDS
    setup = table * TABLE_SECONDS + len(blocks) * nodes.count * BLOCK_MOVE_SECONDS
    nbytes = 4 * (table + count) + 60 * (len(blocks) * nodes.count + float(batches.sum()))
    return Plan(nodes, [cut], setup, seconds, nbytes, words if table < MOST_WORDS else 1 << 60)


def plans_for(nodes: Nodes) -> list[Plan]:
    """Cost every cut that 32 bits can address. The tops are not yet in stretches."""
    plans = (_plan_at(nodes, cut, *each) for cut, each in enumerate(nodes.crossings(), start=1))
    return [plan for plan in plans if plan.words <= MOST_WORDS]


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


def best_plan(diagram: Diagram, ceiling: int, room: float) -> Plan | None:
    """Return the quickest plan for values up to `ceiling` in `room` bytes, or else a smallest."""

    def merit(plan: Plan) -> tuple[float, float]:
        """Put first the plans that fit, by their time."""
        return max(plan.nbytes(ceiling), room), plan.total_seconds(ceiling)

    best = None
    for plan in sorted(plans_for(Nodes(diagram)), key=merit)[:MOST_TRIED]:
        if best and merit(best) <= merit(plan):  # Stretches only add to the costs.
            break
        plan = in_stretches(plan, int(min(STRETCH_MOVES, room / 400)))
        best = min(best or plan, plan, key=merit)
    return best
