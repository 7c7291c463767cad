"""The table V of a variant: which cells it has, and the sum for each.

V(i,j) is what the first player gets from coins i..j when it is their turn. In a ring the coins may
run on past the last, so that j < i, and V(1,n) is the ring itself.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias

from perfectplay.coins.variants.layout import Arc, Layout
from perfectplay.coins.variants.solver import table_of

Place: TypeAlias = tuple[int, int]


class Branch(NamedTuple):
    """One term of a cell's sum: some coins, with or without the least of some other cells."""

    coins: Place
    total: int
    cells: list[Place | None]
    """None stands for no coins at all, which are worth 0."""


class Cells:
    """The solved table of one game."""

    def __init__(self, layout: Layout) -> None:
        """Solve the game of `layout`."""
        self.layout, self._values = layout, table_of(layout)
        self.sign = 1 if any(layout.greedy) else -1
        """Whether a branch adds its least cell to its coins, or takes it from them."""

    def _place(self, start: int, length: int) -> Place:
        """Return the (i, j) of `length` coins from `start`, which is counted from 0."""
        return start % self.layout.count + 1, (start + length - 1) % self.layout.count + 1

    def _cell(self, arc: Arc) -> Place | None:
        """Return the cell of `arc`, or None where it is empty."""
        return self._place(arc.start, arc.length) if arc.length else None

    def filled(self) -> Iterator[tuple[Place, int]]:
        """Yield each cell with its value, shortest rows first."""
        layout, values, count = self.layout, self._values, self.layout.count
        for length in range(1, count):
            last = count - 1 if layout.rules.circle else count - length
            for start in range(last if layout.rules.ends == "left" else 0, last + 1):
                yield self._place(start, length), values.worth(Arc(start, length, 0))
        yield (1, count), values.gets(layout.whole, values.choice(layout.whole))

    def path(self) -> list[Place]:
        """Return the cells that the game of `solve` passes.

        A greedy player and a perfect one get different totals, so only the first's turns count.
        """
        arcs = (arc for arc, _ in self._values.game(self.layout.whole))
        return [self._place(*arc[:2]) for arc in arcs if self.sign < 0 or not arc.seat]

    def branches(self, i: int, j: int) -> list[Branch]:
        """Return the terms of which V(i,j) is the largest.

        Between perfect players there is one: all the coins, less the least that a move leaves.
        Otherwise each move has one: its coins, and the least that a reply to it leaves.
        """
        layout = self.layout
        arc = Arc(i - 1, (j - i) % layout.count + 1, 0)
        if self.sign < 0:
            return [Branch((i, j), layout.total(arc), self._reached(arc))]
        found = {}
        for take in layout.takes(arc):
            rest = layout.rest(arc, take)
            skipped = rest.length if take.side == "right" else take.place
            coins = self._place(arc.start + skipped, take.size)
            found[coins] = Branch(
                coins, layout.total(arc) - layout.total(rest), self._reached(rest)
            )
        return list(found.values())

    def _reached(self, arc: Arc) -> list[Place | None]:
        """List the different cells that one move from `arc` leads to."""
        cells = (self._cell(self.layout.rest(arc, take)) for take in self.layout.takes(arc))
        return list(dict.fromkeys(cells)) or [None]

    def working(
        self, i: int, j: int, value: Callable[[Place], int], write: Callable[[int], str]
    ) -> tuple[tuple[Place, ...], tuple[str, ...]]:
        """Return the cells that V(i,j) depends on, and the steps of its sum.

        `value` gives a cell in units, and `write` writes units.
        """
        terms: list[list[str]] = []
        results, branches = [], self.branches(i, j)
        for (first, last), total, cells in branches:
            numbers = [value(cell) if cell else 0 for cell in cells]
            results.append(total + self.sign * min(numbers))
            coins = f"c{first}" if first == last else f"S({first},{last})"
            if cells == [None]:
                terms.append([coins, *[write(total)] * 3])
                continue
            names = ["V({},{})".format(*cell) if cell else "0" for cell in cells]
            least = [_of("min", names), _of("min", list(map(write, numbers))), write(min(numbers))]
            sums = zip((coins, write(total), write(total)), least, strict=True)
            terms.append([*(self._sum(*pair) for pair in sums), write(results[-1])])
        steps = [
            *(_of("max", list(step)) for step in zip(*terms, strict=True)),
            write(max(results)),
        ]
        sources = (cell for branch in branches for cell in branch.cells if cell)
        return tuple(dict.fromkeys(sources)), tuple(dict.fromkeys(steps))

    def _sum(self, coins: str, least: str) -> str:
        """Write the `coins` of a branch with its `least` cell, bracketed if that is negative."""
        return (
            f"{coins} {'+' if self.sign > 0 else '-'} {f'({least})' if least[0] == '-' else least}"
        )


def _of(function: str, terms: list[str]) -> str:
    """Write the max or the min of `terms`, or just the term where there is one."""
    return f"{function}({', '.join(terms)})" if terms[1:] else terms[0]
