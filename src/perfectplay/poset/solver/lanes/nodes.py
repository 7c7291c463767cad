"""A diagram as arrays, and the counts that planning and tables both need."""

from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from perfectplay.poset.solver.diagram import ROOT, Diagram

Array: TypeAlias = NDArray[Any]

LANES = 64  # The bits of a word.


def words_for(bits: Array) -> Array:
    """Return the words that hold each number of `bits`."""
    return np.asarray((bits + LANES - 1) // LANES)


def starts_of(lengths: Array) -> Array:
    """Return where runs of these `lengths` start when laid end to end, and where the last ends."""
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


class Nodes:
    """The nodes of a diagram. A cut is a number of steps: it parts them from those that follow."""

    def __init__(self, diagram: Diagram) -> None:
        """Convert `diagram`, and count the paths below each node."""
        self.elements, self.count = diagram.elements, len(diagram.elements)
        self.step, self.without, self.kept = (
            np.array(each, np.uint32) for each in (diagram.step, diagram.without, diagram.kept)
        )
        by_step = np.argsort(self.step, kind="stable")
        self.at_step = np.split(by_step, np.cumsum(np.bincount(self.step, minlength=self.count)))
        self.size = self.weigh(self.count, np.ones(len(self.step), np.int64))
        self.left = np.zeros_like(self.size)  # The number of undecided elements.
        for nodes in reversed(self.at_step[: self.count]):
            self.left[nodes] = 1 + self.left[self.kept[nodes]]

    def weigh(self, cut: int, ends: Array) -> Array:
        """Return for each node the sum of `ends` over the nodes at which its paths cross `cut`."""
        weights = ends.copy()
        for nodes in reversed(self.at_step[:cut]):
            weights[nodes] = weights[self.without[nodes]] + weights[self.kept[nodes]]
        return weights

    def spread(self, cut: int, starts: Array) -> Iterator[Array]:
        """Yield for each cut after `cut` how many paths from `starts` cross it at each node.

        It is the same array each time.
        """
        paths = np.zeros(len(self.step), np.int64)
        paths[starts] = 1
        for nodes in self.at_step[cut : self.count]:
            np.add.at(paths, self.without[nodes], paths[nodes])
            np.add.at(paths, self.kept[nodes], paths[nodes])
            paths[nodes] = 0
            yield paths

    def crossings(self) -> Iterator[tuple[Array, Array, Array]]:
        """Yield for each cut from 1 on: its nodes, the paths to each, and the waves that they span.

        A path's wave is the number of elements that it keeps.
        """
        fewest, most = np.full(len(self.step), self.count), np.zeros(len(self.step), np.int64)
        fewest[ROOT] = 0
        for nodes, paths in zip(self.at_step, self.spread(0, np.array([ROOT])), strict=False):
            for more, onward in enumerate((self.without[nodes], self.kept[nodes])):
                np.minimum.at(fewest, onward, fewest[nodes] + more)
                np.maximum.at(most, onward, most[nodes] + more)
            crossed = np.flatnonzero(paths > 0)
            yield crossed, paths[crossed], most[crossed] - fewest[crossed] + 1

    def undecided(self, nodes: Array) -> Array:
        """Return a row for each of `nodes`, with the steps of its set, padded with `count`."""
        steps = [self.step[nodes]]
        while nodes.any():
            nodes = self.kept[nodes]
            steps.append(self.step[nodes])
        return np.stack(steps, axis=1)
