"""Kernels that make the tables: where each move leads, and the tops in the order of their waves."""

from typing import NamedTuple

import numpy as np

from perfectplay.jit import kernel
from perfectplay.poset.solver.lanes.nodes import Array


class Links(NamedTuple):
    """A diagram in which a path's address is the sum of `skipped` where it keeps an element."""

    step: Array
    without: Array
    kept: Array
    skipped: Array
    size: Array


class Columns(NamedTuple):
    """The moves to follow from each of several nodes, laid end to end."""

    starts: Array
    """Where those of each node begin."""
    step: Array
    """The element that the move takes, if that is still to be decided."""
    node: Array
    """The node at which the position after the move stands."""
    address: Array
    """Its address so far."""


@kernel
def follow_moves(
    links: Links, cut: int, columns: Columns, first: int, last: int, table: Array, ends: Array
) -> None:
    """Write in `table` a row for every path to `cut` from each of the nodes `first` to `last`.

    A row has the address of the path after each move of `columns`, whose last must change nothing.
    If `ends` is not empty, it gets the node at which each of those ends.
    """
    step, without, kept, skipped, size = links
    widest, deepest = 0, 0
    for index in range(first, last):
        widest = max(widest, columns.starts[index + 1] - columns.starts[index])
        deepest = max(deepest, min(size[columns.node[columns.starts[index + 1] - 1]], step[0]))
    # A stack of the paths that are begun, the next in the order of addresses on top.
    nodes = np.empty((deepest + 1, widest), np.uint32)
    addresses = np.empty((deepest + 1, widest), table.dtype)
    written = 0
    for index in range(first, last):
        start = columns.starts[index]
        width, depth = columns.starts[index + 1] - start, 0
        taken = columns.step[start:]
        for column in range(width):
            nodes[0, column] = columns.node[start + column]
            addresses[0, column] = columns.address[start + column]
        while depth >= 0:
            own = nodes[depth, width - 1]
            if size[own] <= cut:
                for column in range(width):
                    table[np.uint64(written + column)] = addresses[depth, column]
                for column in range(width if len(ends) else 0):
                    ends[np.uint64(written + column)] = nodes[depth, column]
                written += width
                depth -= 1
                continue
            now = step[own]
            for column in range(width):
                node, address = nodes[depth, column], addresses[depth, column]
                if step[node] != now:  # The move has taken this element with one below it.
                    nodes[depth + 1, column] = node
                elif taken[column] == now:
                    nodes[depth + 1, column] = nodes[depth, column] = without[node]
                else:
                    nodes[depth + 1, column], nodes[depth, column] = without[node], kept[node]
                    addresses[depth, column] = address + skipped[node]
                addresses[depth + 1, column] = address
            depth += 1


class Stretches(NamedTuple):
    """The tops. Each is one row from every stretch; a state is a node at which a stretch begins."""

    first_row: Array
    """For each state, where its rows begin. State 0 is the root."""
    address: Array
    """For each row, what it adds to the address of a top, in words."""
    wave: Array
    """For each row, the number of elements that it keeps."""
    onward: Array
    """For each row, the next state; in the last stretch, the kind of block."""
    moved: Array
    """For each row and each element, what it adds after that element is taken, in bits."""
    depth: int
    """The number of stretches."""


@kernel
def sort_tops(stretches: Stretches, first: int, last: int, places: Array, tops: Array) -> None:
    """Add to `places[wave, kind]` one for each top that begins with the rows `first` to `last`.

    If `tops` is not empty, each top's address is first written at that place in it.
    """
    stack = np.zeros((stretches.depth, 4), np.int64)
    row, end, address, wave, depth = first, last, 0, 0, 0
    while depth or row < end:
        if row == end:
            depth -= 1
            row, end = stack[depth, 0], stack[depth, 1]
            address, wave = stack[depth, 2], stack[depth, 3]
        elif depth < stretches.depth - 1:
            stack[depth, 0], stack[depth, 1] = row + 1, end
            stack[depth, 2], stack[depth, 3] = address, wave
            address += stretches.address[row]
            wave += stretches.wave[row]
            state = stretches.onward[row]
            row, end = stretches.first_row[state], stretches.first_row[state + 1]
            depth += 1
        else:
            group = wave + stretches.wave[row], stretches.onward[row]
            if len(tops):
                tops[places[group]] = address + stretches.address[row]
            places[group] += 1
            row += 1
