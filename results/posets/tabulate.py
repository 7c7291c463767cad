"""Write the tables in this folder, solving whatever they lack. Delete one to make it afresh.

Run it from the checkout: `.venv/bin/python results/posets/tabulate.py`.
"""

import csv
import math
from collections.abc import Callable, Iterable
from fractions import Fraction
from itertools import combinations_with_replacement, product
from pathlib import Path

from perfectplay import poset

FOLDER = Path(__file__).resolve().parent
SIDES, MOST_POSITIONS, MOST_NUMBER = range(2, 9), 10**10, 10_000


def positions_in(sides: tuple[int, ...]) -> int:
    """Count the positions of a box of three dimensions, by MacMahon's formula."""
    levels = map(sum, product(*map(range, sides)))
    return int(math.prod(Fraction(level + 2, level + 1) for level in levels)) - 1


def boxes() -> list[str]:
    """List the boxes of the table, the smallest first."""
    every = sorted(combinations_with_replacement(SIDES, 3), key=positions_in)
    return ["x".join(map(str, sides)) for sides in every if positions_in(sides) <= MOST_POSITIONS]


def extend(
    path: Path, title: str, names: Iterable[str], start: Callable[[str], poset.Position]
) -> None:
    """Add to the table at `path` a line for the `start` of each of `names` that it lacks."""
    with path.open("a+", newline="", buffering=1) as file:
        file.seek(0)
        done, table = {row[0] for row in csv.reader(file)}, csv.writer(file, lineterminator="\n")
        if not done:
            table.writerow([title, "positions", "losing", "winning_moves"])
        for name in (name for name in names if name not in done):
            found = poset.solve(start(name), cache=False)
            table.writerow([name, found.positions, found.losing, " ".join(found.winning_moves)])


if __name__ == "__main__":
    extend(FOLDER / "boxes.csv", "box", boxes(), lambda box: poset.box(*map(int, box.split("x"))))
    numbers = map(str, range(1, MOST_NUMBER + 1))
    extend(FOLDER / "divisors.csv", "number", numbers, lambda number: poset.divisors(int(number)))
