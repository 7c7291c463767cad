"""Results that were computed earlier and are shipped for show. No solver reads them.

The files are written by `results/summarise.py`, from the tables beside it.
"""

import csv
from importlib.resources import files
from typing import NamedTuple

from perfectplay.chomp.position import BiteTable


class LongBars(NamedTuple):
    """A box whose every bar was solved."""

    fewest_rows: int
    """Bars of fewer rows are inside a wider box."""
    rows: int
    cols: int
    several: BiteTable
    """Its bars of `fewest_rows` or more with several winning bites, but for mirror images."""


def _read(name: str) -> list[list[int]]:
    """Return the numbers under the header of a shipped CSV file."""
    lines = (files("perfectplay.chomp") / "data" / name).read_text("utf-8").splitlines()
    return [[int(cell) for cell in line] for line in csv.reader(lines[1:])]


def _bites(name: str) -> BiteTable:
    """Read a shipped file that has a line for each winning bite."""
    bites: BiteTable = {}
    for rows, cols, row, col in _read(name):
        bites[rows, cols] = (*bites.get((rows, cols), ()), (row, col))
    return bites


def stored_table() -> BiteTable:
    """Return what `table(22, 22)` does."""
    return {(1, 1): ()} | _bites("table.csv")


def long_bars() -> list[LongBars]:
    """List the solved boxes that reach past `stored_table`, fewest rows first."""
    several, (_, widest), boxes = _bites("several.csv"), max(stored_table()), covered_boxes()
    fewer_rows = [0, *(rows for rows, _ in boxes)]
    return [
        LongBars(
            above + 1,
            rows,
            cols,
            {bar: wins for bar, wins in several.items() if above < bar[0] <= rows},
        )
        for (rows, cols), above in zip(boxes, fewer_rows, strict=False)
        if cols > widest
    ]


def covered_boxes() -> list[tuple[int, int]]:
    """List the boxes inside which every bar is known."""
    return [(rows, cols) for rows, cols in _read("covered.csv")]
