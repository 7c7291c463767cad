"""The tables of a plan: where each move leads from each stretch of a top, and in each block."""

from collections.abc import Callable, Iterable
from itertools import pairwise
from typing import NamedTuple, TypeAlias

import numpy as np

from perfectplay.poset.solver.diagram import ROOT
from perfectplay.poset.solver.lanes.batch_kernel import Blocks
from perfectplay.poset.solver.lanes.nodes import LANES, Array, Nodes, starts_of, words_for
from perfectplay.poset.solver.lanes.plan import Plan, address_type
from perfectplay.poset.solver.lanes.tables_kernel import (
    Columns,
    Links,
    Stretches,
    follow_moves,
    sort_tops,
)

TASK_MOVES = 1 << 21  # A task takes some thousandths of a second, so that Ctrl-C is soon heard.
NOTHING = np.empty(0, np.uint32)

Run: TypeAlias = Callable[[Callable[[int, int], None], Iterable[tuple[int, int]]], None]
"""Calls a function with each of some (first, last), on several threads."""


class Tables(NamedTuple):
    """All that the passes need."""

    links: Links
    """The diagram, with addresses in bits. Each block begins a word."""
    stretches: Stretches
    blocks: Blocks
    tops: Array
    """The address of every top, by wave and then by kind of block."""
    groups: Array
    """The number of tops for each wave and kind of block."""


def runs(costs: Array, share: float) -> list[tuple[int, int]]:
    """Cut items of these `costs` into runs (first, last) that cost about `share`."""
    piece = (np.cumsum(costs) - costs) // share
    return list(pairwise([*np.flatnonzero(np.diff(piece, prepend=-1)).tolist(), len(costs)]))


def _stretches(nodes: Nodes, links: Links, cuts: list[int]) -> tuple[Stretches, Array]:
    """Tabulate the top. Also return for each kind of block its node after each move, and none."""
    width = nodes.count + 1
    steps = np.arange(width, dtype=np.uint32)
    after, states = np.full((1, width), ROOT, np.uint32), 0
    lengths, tables, waves, onward = [], [], [], []
    for cut in cuts:
        starts, states = after[:, -1], states + len(after)
        lengths.append(nodes.weigh(cut, np.ones_like(nodes.size))[starts])
        table = np.empty((lengths[-1].sum(), width), links.skipped.dtype)
        ends = np.empty(table.shape, np.uint32)
        columns = Columns(
            np.arange(len(after) + 1) * width,
            np.tile(steps, len(after)),
            after.ravel(),
            np.zeros(after.size, np.uint32),
        )
        follow_moves(links, cut, columns, 0, len(after), table.ravel(), ends.ravel())
        # A move in the stretch changes the address exactly where the path keeps its element.
        in_stretch = steps >= np.repeat(nodes.step[starts], lengths[-1])[:, None]
        waves.append((in_stretch & (table != table[:, -1:])).sum(axis=1))
        _, example, state = np.unique(ends[:, -1], return_index=True, return_inverse=True)
        onward.append(state + (states if cut > cuts[-1] else 0))
        after = ends[example]
        tables.append(table)
    del ends
    moved = np.concatenate(tables)
    stretches = Stretches(
        starts_of(np.concatenate(lengths)),
        (moved[:, -1] // LANES).astype(np.uint32),
        np.concatenate(waves, dtype=np.uint32, casting="unsafe"),
        np.concatenate(onward, dtype=np.uint32, casting="unsafe"),
        moved,
        len(cuts),
    )
    return stretches, after


def _blocks(nodes: Nodes, links: Links, after: Array, run: Run) -> Blocks:
    """Tabulate each kind of block, from the rows `after` that `_stretches` gave."""
    own, reached = after[:, -1], after[:, :-1]
    # Moves of the top that lead to the same node share one part of a lane's row.
    by_node = np.argsort(reached, axis=1)
    distinct = np.take_along_axis(reached, by_node, axis=1)
    is_new = np.diff(distinct, axis=1, prepend=-1) != 0
    lengths = words_for(nodes.size[distinct])
    part_ends = np.cumsum(lengths * is_new, axis=1)
    parts = np.empty((*reached.shape, 2), np.uint32)
    np.put_along_axis(parts[..., 0], by_node, part_ends - lengths, axis=1)
    np.put_along_axis(parts[..., 1], by_node, lengths, axis=1)

    steps = nodes.undecided(own)  # Its last column is a move that changes nothing.
    is_move = steps < nodes.count
    is_move[:, -1] = True
    used = np.hstack([is_new, is_move])

    def joined(outside: Array, inside: Array) -> Array:
        """Lay end to end what is given for the moves of the top, and for those in the block."""
        both = np.broadcast_to(outside, is_new.shape), np.broadcast_to(inside, is_move.shape)
        return np.hstack(both, dtype=np.uint32, casting="unsafe")[used]

    widths, sizes = used.sum(axis=1), nodes.size[own]
    columns = Columns(
        starts_of(widths),
        joined(np.array(nodes.count), steps),
        joined(distinct, own[:, None]),
        joined(LANES * (part_ends - lengths), LANES * part_ends[:, -1:]),
    )
    first_move = starts_of(widths * sizes)
    moves = np.empty(first_move[-1], np.uint32)

    def fill(first: int, last: int) -> None:
        """Fill in the `moves` of some kinds of block."""
        follow_moves(links, 1, columns, first, last, moves[first_move[first] :], NOTHING)

    run(fill, runs(widths * sizes, TASK_MOVES))
    return Blocks(sizes, nodes.step[own], widths, first_move, moves, parts, part_ends[:, -1].copy())


def tables_for(plan: Plan, run: Run) -> Tables:
    """Make the tables of `plan`."""
    nodes, cut = plan.nodes, plan.cuts[-1]
    padded = LANES * nodes.weigh(cut, words_for(nodes.size))
    skipped = np.where(nodes.size > cut, padded[nodes.without], nodes.size[nodes.without])
    skipped = skipped.astype(address_type(plan.words))
    links = Links(nodes.step, nodes.without, nodes.kept, skipped, nodes.size)
    stretches, after = _stretches(nodes, links, plan.cuts)
    blocks = _blocks(nodes, links, after, run)

    heads = stretches.address[: stretches.first_row[1]]
    pieces = runs(np.diff(heads, append=plan.words), TASK_MOVES)
    groups = np.zeros((nodes.count + 1, len(after)), np.int64)
    for first, last in pieces:
        sort_tops(stretches, first, last, groups, NOTHING)
    places = starts_of(groups.ravel())
    tops = np.empty(places[-1], np.uint32)
    for first, last in pieces:
        sort_tops(stretches, first, last, places[:-1].reshape(groups.shape), tops)
    return Tables(links, stretches, blocks, tops, groups)
