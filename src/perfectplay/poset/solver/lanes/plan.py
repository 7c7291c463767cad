"""Where to cut a diagram into tops and blocks, and what that will cost."""

import math
from functools import cache
from typing import NamedTuple

import numpy as np

from perfectplay.poset.solver.diagram import ROOT, Diagram
from perfectplay.poset.solver.lanes.nodes import LANES, Nodes, words_for

# The seconds of one core, fitted to boxes, graphs and random posets.
STRETCH_SECONDS = 30e-9  # To find a top's row in one stretch.
STRETCH_MOVE_SECONDS = 0.3e-9  # To add up one move of that row.
TOP_MOVE_SECONDS = 4e-9  # To reach the positions that the move leads to.
WORD_SECONDS = 1.5e-9  # To read one word of them.
BATCH_MOVE_SECONDS = 0.6e-9  # To try one move from one position of a block, in all lanes.
TABLE_SECONDS = 10e-9  # To put one move in a table.
KIND_MOVE_SECONDS = 50e-9  # To sort one move of the top for one kind of block.

CUT_RATIO = 2  # Each cut that is tried is so many times the one before.
MOST_BLOCK = 1 << 16  # With at most 10,000 parts, a row then has fewer than 2^32 bits.
MOST_WORDS = 2**32 - 2  # The word at which a block begins is held in 32 bits.
STRETCH_MOVES = 1 << 21  # The table of a stretch is kept to about so many.


class Plan(NamedTuple):
    """One way to solve a diagram."""

    nodes: Nodes
    cuts: list[int]
    """Where each stretch of the top ends. The last is the size of the largest block."""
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


def address_type(words: int) -> type[np.uint32] | type[np.uint64]:
    """Return the narrowest type that can address each bit of so many `words`."""
    return np.uint32 if words * LANES < 2**32 else np.uint64


class Planner:
    """Costs the cuts of one diagram."""

    def __init__(self, nodes: Nodes, jobs: int, stretch_moves: int = STRETCH_MOVES) -> None:
        """Plan for `jobs` threads, with about `stretch_moves` in the table of a stretch."""
        self.nodes, self.jobs, self.stretch_moves = nodes, jobs, stretch_moves
        self.positions = int(nodes.size[ROOT])
        most = math.ceil(math.log(self.positions, CUT_RATIO))
        self.cuts = [CUT_RATIO**power for power in range(most + 1, -1, -1)]
        self._ends, self._rows = cache(nodes.ends), cache(self._guess_rows)

    def _guess_rows(self, start: int, end: int) -> float:
        """Return about how many rows a stretch has between two cuts."""
        sizes = self.nodes.size[self._ends(start)[0]]
        typical = self.positions / self._ends(end)[1].sum()
        return float(np.where(sizes > end, sizes / typical, 1).sum())

    def _stretches(self, last: int, most_rows: float) -> tuple[list[int], float]:
        """Return the cuts down to `last` for stretches of about `most_rows`, and all their rows."""
        cuts, rows = [self.cuts[0]], 0.0
        while cuts[-1] > last:
            start = cuts[-1]
            most = max(most_rows, 4 * len(self._ends(start)[0]))
            ahead = [cut for cut in self.cuts if last <= cut < start]
            fitting = (cut for cut in ahead if self._rows(start, cut) <= most)
            cuts.append(min(fitting, default=ahead[0]))
            rows += self._rows(start, cuts[-1])
        return cuts[1:], rows

    def plan(self, cut: int) -> Plan:
        """Cost blocks of up to `cut` positions."""
        count, (kinds, tops) = self.nodes.count, self._ends(cut)
        sizes, left, steps = self.nodes.size[kinds], self.nodes.left[kinds], self.nodes.step[kinds]
        lengths, total = words_for(sizes), int(tops.sum())
        words = int(tops @ lengths)
        cuts, rows = self._stretches(cut, min(self.stretch_moves / count, total / 20))
        batches = np.minimum(tops, tops / LANES + 0.5 * self.nodes.waves[kinds])
        # Moves of the top that lead to the same node count as one. Only the tables show how many
        # that leaves, so the time goes by a guess and the memory by a bound.
        most_parts = np.minimum(steps + 1, sizes)
        moves = left + 1 + np.minimum(left / 2 + 3, most_parts)

        seconds = total * len(cuts) * (STRETCH_SECONDS + count * STRETCH_MOVE_SECONDS)
        seconds += float((tops * steps) @ (TOP_MOVE_SECONDS + lengths * WORD_SECONDS))
        seconds += float(batches @ ((sizes + LANES) * moves)) * BATCH_MOVE_SECONDS
        setup = (float(sizes @ moves) + rows * count) * TABLE_SECONDS
        setup += len(kinds) * count * KIND_MOVE_SECONDS
        nbytes = 4 * (float(sizes @ (left + 1.0 + most_parts)) + total)
        nbytes += 3 * np.dtype(address_type(words)).itemsize * rows * (count + 8)
        nbytes += 80 * (len(kinds) * count + float(batches.sum()))
        nbytes += self.jobs * 16 * int(((sizes + LANES) * (most_parts + 1)).max())
        return Plan(
            self.nodes, cuts, setup if words <= MOST_WORDS else math.inf, seconds, nbytes, words
        )

    def plans(self) -> list[Plan]:
        """Cost every cut that is worth trying, from the largest."""
        return [self.plan(cut) for cut in self.cuts[1:] if cut <= MOST_BLOCK]


def best_plan(diagram: Diagram, ceiling: int, jobs: int, room: float) -> Plan:
    """Return the quickest plan for values up to `ceiling` in `room` bytes, or else the smallest."""
    plans = Planner(Nodes(diagram), jobs, int(min(STRETCH_MOVES, room / 400))).plans()
    return min(
        plans, key=lambda plan: (max(plan.nbytes(ceiling), room), plan.total_seconds(ceiling))
    )
