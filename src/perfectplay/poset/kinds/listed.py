"""Posets that are given element by element: any order, and a graph."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from graphlib import CycleError, TopologicalSorter

from perfectplay.errors import InputError, TooLargeError, quoted
from perfectplay.poset.kinds.names import Spellings, as_word, in_quotes, names_of, natural, tidy
from perfectplay.poset.kinds.poset import MAX_ELEMENTS, Poset
from perfectplay.poset.solver import Order
from perfectplay.prose import counted

Pair = tuple[str, str]


def closure(steps: Sequence[Iterable[int]]) -> Order:
    """Return the order in which each element lies under those that its `steps` lead to."""
    above = [1 << element for element in range(len(steps))]
    for element in reversed(range(len(steps))):
        for higher in steps[element]:
            above[element] |= above[higher]
    return tuple(above)


class Listed(Poset[int]):
    """A poset whose elements are numbered, the lower ones first."""

    def __init__(self, moves: Sequence[tuple[str, ...]], pairs: Iterable[tuple[int, int]]) -> None:
        """Make the poset of `moves`, as `Spellings` takes them, with `pairs` as (lower, upper)."""
        if len(moves) > MAX_ELEMENTS:
            raise TooLargeError(
                f"This poset has {len(moves):,} elements, and the limit is {MAX_ELEMENTS:,}."
            )
        self.size, self._spellings = len(moves), Spellings(moves)
        self._steps: list[list[int]] = [[] for _ in moves]
        for lower, upper in pairs:
            self._steps[lower].append(upper)
        self._lowest = sorted(set(range(self.size)).difference(*self._steps))

    @cached_property
    def _above(self) -> Order:
        """All that lies above each element."""
        return closure(self._steps)

    def lowest(self) -> list[int]:
        """Return the elements that are the upper one of no pair."""
        return self._lowest

    def steps_up(self, element: int) -> list[int]:
        """Return the elements that were given as above `element`."""
        return self._steps[element]

    def takes(self, move: int, other: int) -> bool:
        """Whether pairs lead up from `move` to `other`."""
        return bool(self._above[move] >> other & 1)

    def name(self, element: int) -> str:
        """Write an element by its name."""
        return self._spellings.write(element)

    def read(self, text: str) -> int:
        """Read an element's name."""
        return self._spellings.read(text, self.noun)

    def spelled(self, move: object) -> str:
        """Return the text of a move that is given as the element itself, or an edge's ends."""
        if isinstance(move, str):
            return move
        if isinstance(move, Iterable) and not self._spellings.has_name(tidy(str(move))):
            return "-".join(in_quotes(str(end)) for end in move)
        return in_quotes(str(move))


def _named(
    pairs: Iterable[Iterable[object]], alone: Iterable[object]
) -> tuple[list[Pair], list[str]]:
    """Return `pairs` by name, and in order every name that is in them or `alone`."""
    given = [tuple(pair) if isinstance(pair, Iterable) else () for pair in pairs]
    if any(len(pair) != 2 for pair in given):
        raise InputError("Each pair must hold two elements.")
    names = names_of({*alone, *(end for pair in given for end in pair)})
    return [(names[one], names[other]) for one, other in given], sorted(names.values(), key=natural)


def _text(kind: str, mark: str, pairs: Sequence[Pair], names: Iterable[str]) -> str:
    """Write `pairs` with `mark` between their ends, and then those of `names` that are in none."""
    paired = {end for pair in pairs for end in pair}
    rows = [*pairs, *((name,) for name in names if name not in paired)]
    return " ".join([kind, *(mark.join(map(as_word, row)) for row in rows)])


class AnyOrder(Listed):
    """Any poset."""

    def __init__(self, pairs: Iterable[Iterable[object]], alone: Iterable[object] = ()) -> None:
        """Make the order that `pairs` of (lower, upper) imply, with the elements `alone` too."""
        given, names = _named(pairs, alone)
        under: dict[str, list[str]] = {name: [] for name in names}
        for lower, upper in given:
            under[upper].append(lower)
        heights: dict[str, int] = {}
        try:
            for name in TopologicalSorter(under).static_order():
                heights[name] = max((heights[lower] + 1 for lower in under[name]), default=0)
        except CycleError as error:
            cycle = error.args[1]
            shown = cycle if len(cycle) <= 20 else [*cycle[:10], "...", *cycle[-3:]]
            raise InputError(
                f"This is not an order, as it has the cycle {' < '.join(shown)}."
            ) from None
        names.sort(key=heights.__getitem__)
        number = {name: at for at, name in enumerate(names)}
        steps = sorted({(number[lower], number[upper]) for lower, upper in given})
        super().__init__([(name,) for name in names], steps)
        self.text = _text("order", "<", [(names[low], names[high]) for low, high in steps], names)
        self.title = f"the poset of {counted(self.size, 'element')}"


class Graph(Listed):
    """Chomp on a graph, where a vertex lies under its edges."""

    noun = "vertex or edge"
    rule = "A move takes an edge, or a vertex with its edges, and whoever cannot move loses."
    how_to_move = "Type a vertex, or an edge as its two ends with a hyphen between"

    def __init__(self, edges: Iterable[Iterable[object]], vertices: Iterable[object] = ()) -> None:
        """Make the game on a graph with no loop and no edge twice. The vertices come first."""
        given, names = _named(edges, vertices)
        number = {name: at for at, name in enumerate(names)}
        seen: set[frozenset[str]] = set()
        for one, other in given:
            if one == other:
                raise InputError(f"The graph has a loop at {quoted(one)}, which the game cannot.")
            if frozenset((one, other)) in seen:
                raise InputError(
                    f"The graph has two edges between {quoted(one)} and {quoted(other)}, "
                    "which the game cannot."
                )
            seen.add(frozenset((one, other)))
        given.sort(key=lambda edge: sorted(map(number.__getitem__, edge)))
        self.vertices = len(names)
        self.ends = {at: (number[u], number[v]) for at, (u, v) in enumerate(given, len(names))}
        steps = [(end, edge) for edge, ends in self.ends.items() for end in ends]
        super().__init__([*((name,) for name in names), *given], steps)
        self.text = _text("graph", "-", given, names)
        points = "1 vertex" if len(names) == 1 else f"{len(names):,} vertices"
        self.title = f"the graph of {points} and {counted(len(given), 'edge')}"
