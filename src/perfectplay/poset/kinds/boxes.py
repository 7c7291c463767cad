"""Boxes in any number of dimensions, and the divisors of a number, which form one."""

import math
import operator
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain

from perfectplay.chomp.position import MAX_SIDE
from perfectplay.errors import IllegalMoveError, InputError, TooLargeError, quoted, require_order
from perfectplay.poset.kinds.poset import Poset, counting_number, numbers_in

Cell = tuple[int, ...]
"""Its place along each side, counted from 0 at the poison."""

MAX_DIMENSIONS = 40
MAX_TRIAL_DIVISOR = 10**6


class Grid(Poset[Cell]):
    """Cells in a box, each above those that are nowhere further from the poisoned corner."""

    def __init__(self, sides: tuple[int, ...]) -> None:
        """Make the grid with these `sides`."""
        self.sides, self.size = sides, math.prod(sides) - 1
        self.corner: Cell = (0,) * len(sides)
        self.poison = self.name(self.corner)

    def lowest(self) -> Iterator[Cell]:
        """Yield the neighbours of the poison."""
        return self.steps_up(self.corner)

    def steps_up(self, element: Cell) -> Iterator[Cell]:
        """Yield the next cell along each side."""
        for axis, (place, side) in enumerate(zip(element, self.sides, strict=True)):
            if place + 1 < side:
                yield (*element[:axis], place + 1, *element[axis + 1 :])

    def takes(self, move: Cell, other: Cell) -> bool:
        """Whether `other` is at least as far along every side."""
        return all(map(operator.le, move, other))

    def _safe(self, cell: Cell) -> Cell:
        """Return `cell`, unless it is the poison."""
        if cell == self.corner:
            raise IllegalMoveError(f"{self.poison} is the poison, and taking it is not a move.")
        return cell


class Box(Grid):
    """Chomp in any number of dimensions."""

    noun = "cell"
    rule = "A move takes a cell and all beyond it, and whoever is left with the poison loses."

    def __init__(self, sides: str | Iterable[int]) -> None:
        """Make the box with these `sides`, which may be text such as "3x3x3"."""
        require_order(sides, "the sides")
        given = numbers_in(sides, ",xX×✕✖*") if isinstance(sides, str) else list(sides)
        if not given:
            raise InputError(f"Give a box by its sides, such as 3x3x3, not {quoted(str(sides))}.")
        lengths = tuple(counting_number(side, "A side") for side in given)
        if max(lengths) > MAX_SIDE or len(lengths) > MAX_DIMENSIONS:
            raise TooLargeError(
                f"A box can have at most {MAX_DIMENSIONS} sides, each of up to {MAX_SIDE:,} cells."
            )
        super().__init__(lengths)
        size = "x".join(map(str, lengths))
        self.text, self.title = f"box {size}", f"the {size} box"
        self._example = self.name(tuple(min(1, side - 1) for side in lengths))
        self.how_to_move = f"Type a cell, such as {self._example}"

    def name(self, element: Cell) -> str:
        """Write a cell as `1,0,2`."""
        return ",".join(map(str, element))

    def read(self, text: str) -> Cell:
        """Read `1,0,2`, `1 0 2` or `(1, 0, 2)`."""
        cell = tuple(numbers_in(text) or ())
        if len(cell) != len(self.sides):
            raise InputError(
                f"{quoted(text)} is not a cell: give a number for each side, as in {self._example}."
            )
        if not all(0 <= place < side for place, side in zip(cell, self.sides, strict=True)):
            last = self.name(tuple(side - 1 for side in self.sides))
            raise IllegalMoveError(
                f"{self.name(cell)} is outside the box: its cells go from {self.poison} to {last}."
            )
        return self._safe(cell)


class Divisors(Grid):
    """Schuh's game. A divisor's cell is the exponent of each prime in it."""

    noun = "divisor"
    rule = "A move takes a divisor and its multiples, and whoever is left with 1 loses."
    how_to_move = "Type a divisor"

    def __init__(self, number: int | str) -> None:
        """Make the game on the divisors of `number`."""
        self.number = counting_number(number, "The number")
        exponents = _factors(self.number)
        self.primes = tuple(exponents)
        super().__init__(tuple(exponent + 1 for exponent in exponents.values()))
        self.text, self.title = f"divisors {self.number}", f"the divisors of {self.number}"

    def key(self, element: Cell) -> int:
        """Return the divisor itself."""
        return math.prod(map(pow, self.primes, element))

    def name(self, element: Cell) -> str:
        """Write a divisor in digits."""
        return str(self.key(element))

    def read(self, text: str) -> Cell:
        """Read a divisor."""
        divisor = counting_number(text, "A divisor")
        if self.number % divisor:
            raise IllegalMoveError(f"{divisor} is not a divisor of {self.number}.")
        cell = (
            sum(divisor % prime**power == 0 for power in range(1, side))
            for prime, side in zip(self.primes, self.sides, strict=True)
        )
        return self._safe(tuple(cell))


def _factors(number: int) -> Counter[int]:
    """Return the exponent of each prime in `number`, the least prime first."""
    exponents: Counter[int] = Counter()
    rest = number
    for trial in chain([2], range(3, MAX_TRIAL_DIVISOR + 2, 2)):
        while rest % trial == 0:
            exponents[trial] += 1
            rest //= trial
        if trial * trial > rest:
            return exponents + Counter([rest] * (rest > 1))
    raise TooLargeError(
        f"{number} is too large to factor: its prime factors over 10^6 come to more than 10^12."
    )
