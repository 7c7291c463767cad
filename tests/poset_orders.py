"""Posets as the solver takes them, made without the rest of the package."""

import itertools
from dataclasses import dataclass
from functools import cache

from hypothesis import strategies as st


def order(elements, at_most):
    return tuple(sum(1 << j for j, b in enumerate(elements) if at_most(a, b)) for a in elements)


def cells(*sides):
    return list(itertools.product(*map(range, sides)))[1:]


def box(*sides):
    return order(cells(*sides), lambda a, b: all(map(int.__le__, a, b)))


def graph(edges):
    edges = [set(edge) for edge in edges]
    return order([{vertex} for vertex in set().union(*edges)] + edges, set.issubset)


def chain(length):
    return tuple((1 << length) - (1 << element) for element in range(length))


def beside(*orders):
    above = []
    for each in orders:
        above += [mask << len(above) for mask in each]
    return tuple(above)


def closure(count, pairs):
    above = [1 << element for element in range(count)]
    for low, high in sorted((sorted(pair) for pair in pairs), reverse=True):
        above[low] |= above[high]
    return tuple(above)


def random_order(rng, count, density):
    pairs = itertools.combinations(range(count), 2)
    return closure(count, [pair for pair in pairs if rng.random() < density])


@st.composite
def orders(draw, most=12):
    count = draw(st.integers(1, most))
    element = st.integers(0, count - 1)
    return closure(count, draw(st.lists(st.tuples(element, element), max_size=3 * count)))


def whole(above):
    return (1 << len(above)) - 1


@dataclass(frozen=True)
class State:
    """A position, for `game.solve`."""

    above: tuple
    left: int

    @property
    def is_over(self):
        return not self.left

    def moves(self):
        return [element for element in range(len(self.above)) if self.left >> element & 1]

    def after(self, move):
        return State(self.above, self.left & ~self.above[move])


def grundy_values(above):
    """The Grundy value of every position that play reaches, by the definition."""
    values = {}

    @cache
    def value(state):
        reached = {value(state.after(move)) for move in state.moves()}
        values[state.left] = min(set(range(len(reached) + 1)) - reached)
        return values[state.left]

    value(State(above, whole(above)))
    return values
