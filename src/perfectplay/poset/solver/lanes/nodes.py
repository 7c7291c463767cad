"""A diagram as arrays, and the counts that planning and tables both need."""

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
    """The nodes of a diagram. A cut is a size: a path ends at its first node that is no larger."""

    size: Array
    """The number of paths from each node to the end."""
    left: Array
    """The number of elements that are undecided there."""
    waves: Array
    """How many different numbers of elements the paths to it can have kept."""

    def __init__(self, diagram: Diagram) -> None:
        """Convert `diagram`."""
        self.elements, self.count = diagram.elements, len(diagram.elements)
        self.step, self.without, self.kept = (
            np.array(each, np.uint32) for each in (diagram.step, diagram.without, diagram.kept)
        )
        self.paths = np.array(diagram.paths, np.int64)
        by_step = np.argsort(self.step, kind="stable")
        self._at_step = np.split(by_step, np.cumsum(np.bincount(self.step)))[: self.count]

        self.size, self.left = np.ones_like(self.paths), np.zeros_like(self.paths)
        for nodes in reversed(self._at_step):
            self.size[nodes] = self.size[self.without[nodes]] + self.size[self.kept[nodes]]
            self.left[nodes] = 1 + self.left[self.kept[nodes]]
        fewest, most = np.full_like(self.paths, self.count), np.zeros_like(self.paths)
        fewest[ROOT] = 0
        for nodes in self._at_step:
            for more, onward in enumerate((self.without[nodes], self.kept[nodes])):
                np.minimum.at(fewest, onward, fewest[nodes] + more)
                np.maximum.at(most, onward, most[nodes] + more)
        self.waves = most - fewest + 1

    def weigh(self, cut: int, ends: Array) -> Array:
        """Return for each node the sum of `ends` over the nodes at which `cut` ends its paths."""
        weights = ends.copy()
        for nodes in reversed(self._at_step):
            nodes = nodes[self.size[nodes] > cut]
            weights[nodes] = weights[self.without[nodes]] + weights[self.kept[nodes]]
        return weights

    def ends(self, cut: int) -> tuple[Array, Array]:
        """Return the nodes at which `cut` ends paths from the root, and how many end at each."""
        before = np.flatnonzero(self.size > cut)
        onward = np.concatenate([[ROOT], self.without[before], self.kept[before]])
        paths = np.concatenate([[1], self.paths[before], self.paths[before]])
        is_end = self.size[onward] <= cut
        counts = np.bincount(onward[is_end], paths[is_end])  # Floats are exact up to 2^53.
        nodes = np.flatnonzero(counts > 0)
        return nodes, counts[nodes].astype(np.int64)

    def undecided(self, nodes: Array) -> Array:
        """Return a row for each of `nodes`, with the steps of its set, padded with `count`."""
        steps = [self.step[nodes]]
        while nodes.any():
            nodes = self.kept[nodes]
            steps.append(self.step[nodes])
        return np.stack(steps, axis=1)
