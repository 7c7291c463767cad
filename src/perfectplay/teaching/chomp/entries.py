"""What a student's table says about each bar: as a list with a bar on each line, or as a grid."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from perfectplay.chomp.notation import parse_box
from perfectplay.chomp.position import Bite, Position
from perfectplay.errors import InputError, PerfectPlayError
from perfectplay.tables import Record, Table
from perfectplay.tables.lines import SAMPLE, note_skipped
from perfectplay.tables.table import name_key
from perfectplay.teaching.chomp.printed import BAR, BRACKETED, PAIR, as_list, is_none, parse_bites
from perfectplay.teaching.grids import label, read_cells, without_margin

_NAMES = {
    "rows": ("rows", "m", "height", "rijen", "hoogte", "שורות"),
    "cols": ("cols", "columns", "n", "width", "kolommen", "breedte", "עמודות"),
    "row": ("row", "i", "r", "bite row", "rij", "שורה"),
    "col": ("col", "column", "j", "c", "bite col", "bite column", "kolom", "עמודה"),
    "bar": ("bar", "size", "board"),
    "bite": ("bite", "bites", "winning bite", "winning bites", "move", "winning move", "answer"),
}
# A bar and a bite each have two columns or one.
_PARTS = (("rows", "cols", "bar"), ("row", "col", "bite"))


class Entry(NamedTuple):
    """What a table says about one bar."""

    bar: tuple[int, int]
    bites: tuple[Bite, ...] | None
    """As they are written. There are none for "no winning bite", and None is an empty cell."""


def read_entries(data: str | bytes, sheet: str | None, notes: list[str]) -> list[Entry]:
    """Return an entry for each line of a list, or for each cell of a grid. Adds to `notes`."""
    rows = read_cells(data, sheet, notes, _with_bites_whole)
    start = next(
        (at for at, row in enumerate(rows) if _is_list_header(row) or _has_data(row)), None
    )
    if start is None:
        raise InputError("The file is neither a list of rows,cols,row,col nor a grid of bites.")
    note_skipped([row.line for row in rows[:start]], "a title", notes)
    rows = without_margin(rows[start:])
    if _is_list_header(rows[0]):
        entries = list(_listed(Table(rows[0].cells, rows[1:])))
    elif _is_grid_header(rows[0]) or not _is_list(rows):
        entries = list(_gridded(rows, notes))
    else:
        entries = list(_listed(Table(_usual_names(rows), rows)))
    if all(entry.bites is None for entry in entries):
        raise InputError("The table holds no bites.")
    return entries


def _with_bites_whole(text: str) -> str:
    """Rewrite the bites in `text` so that no cell is cut inside one, or between two of one bar."""
    tops = (re.split(r"[,;\t|]", line) for line in text.split("\n", SAMPLE)[:SAMPLE])
    if not any(_is_list_header(Record(0, top if top[1:] else top[0].split())) for top in tops):
        text = as_list(text)
    text = BRACKETED.sub(r"(\1:\2)", text)  # The comma of (2,3) is seldom in quotes.
    # Our own grid, known by its corner, has two spaces between bars and one inside a bar.
    return text.replace(") (", ")(") if re.search(r"(?m)^m\\n  ", text) and ")  (" in text else text


def _has_data(row: Record) -> bool:
    """Say whether `row` is no title, nor a header in words that we do not know."""
    cells = list(filter(None, row.cells))
    return len(cells) > 1 and any(all(map(_is_data, part)) for part in (cells[:2], cells[1:]))


def _is_data(cell: str) -> bool:
    """Say whether `cell` holds a number, a bar or a bite."""
    found = BAR.fullmatch(cell) or is_none(cell) or PAIR.match(cell.lstrip("(["))
    return bool(found) or label(cell) is not None


def _is_list_header(row: Record) -> bool:
    """Say whether `row` names the columns of a bar and those of a bite."""
    keys = set(map(name_key, row.cells))
    named = {what for what, names in _NAMES.items() if keys & set(map(name_key, names))}
    # A sentence that was cut at its spaces can have the same words.
    return len(row.cells) <= 2 * len(named) + 2 and all(
        {first, second} <= named or both in named for first, second, both in _PARTS
    )


def _is_grid_header(row: Record) -> bool:
    """Say whether `row` is a corner, and then the number of columns of each bar."""
    corner, *rest = without_margin([row])[0].cells
    if None in map(label, filter(None, rest)):
        return False
    return (
        not row.cells[0] if label(corner) is not None else bool(rest) and not BAR.fullmatch(corner)
    )


def _is_list(rows: list[Record]) -> bool:
    """Say whether every one of `rows` starts with a bar, as `4x7` or as two numbers."""
    return all(
        BAR.fullmatch(row.cell(0)) or None not in (label(row.cell(0)), label(row.cell(1)))
        for row in rows
    )


def _usual_names(rows: list[Record]) -> list[str]:
    """Name the columns of a list that has no header."""
    bar = ["bar"] if BAR.fullmatch(rows[0].cell(0)) else ["rows", "cols"]
    apart = any(label(row.cell(len(bar) + 1)) is not None for row in rows)
    return [*bar, *(["row", "col"] if apart else ["bite"])]


def _listed(table: Table) -> Iterator[Entry]:
    """Yield the entry on each line of a list."""
    at = {what: index for what in _NAMES if (index := table.find(*_NAMES[what])) is not None}
    sides, bite = (
        [at[first], at[second]] if first in at and second in at else [at[both]]
        for first, second, both in _PARTS
    )
    table.check_widths()
    for row in table.rows:
        try:
            words = [row.cell(index) for index in bite]
            says_none = all(not word or is_none(word) for word in words)
            bites = () if says_none else parse_bites(" ".join(words))
            yield Entry(parse_box("x".join(map(row.cell, sides))), bites)
        except PerfectPlayError as error:
            raise error.at(f"Line {row.number}") from None


def _widths(header: Record) -> list[int | None]:
    """Return the n that a grid's `header` gives to each column."""
    return [label(cell) for cell in header.cells[label(header.cells[0]) is None :]]


def _has_columns_down(header: Record) -> bool:
    """Say whether a grid's `header` has a corner such as `n\\m`, or labels such as `m=3`."""
    names = (name_key(re.split(r"[\\/]|[ =]*\d", cell)[0]) for cell in header.cells)
    corner, *across = names
    return (corner in _NAMES["cols"] and bool(re.search(r"[\\/]", header.cells[0]))) or (
        bool(across) and set(across) <= set(_NAMES["rows"])
    )


def _gridded(rows: list[Record], notes: list[str]) -> Iterator[Entry]:
    """Yield the entry in each cell of a grid, with m down unless it says so. Adds to `notes`."""
    widths, turned = None, False
    if _is_grid_header(rows[0]) or None not in map(label, rows[0].cells):
        header, *rows = rows
        widths, turned = _widths(header), _has_columns_down(header)
        notes += ["The grid is read with the bars' columns down and their rows across."] * turned
    labelled = any(label(row.cell(0)) is not None for row in rows)
    if widths is None:
        notes.append("The grid has no header, so its first column is taken to be n = 1.")
        widths = list(range(1, max(len(row.cells) for row in rows) + 1 - labelled))
    for down, row in enumerate(rows, start=1):
        if labelled and _is_grid_header(row):
            widths = _widths(row)  # A wide grid goes on in a second band.
            continue
        height = label(row.cell(0)) if labelled else down
        if height is None or len(row.cells) > labelled + len(widths):
            raise InputError(
                f"Line {row.number} does not fit the grid: it needs its number of rows, and then "
                f"{len(widths)} cells, each with a bite in brackets such as (2,3)."
            )
        for index, width in enumerate(widths, start=labelled):
            try:
                text = row.cell(index)
                if text or width is not None:
                    bar = Position.bar(*(height, width or 0)[:: -1 if turned else 1])
                    yield Entry((bar.height, bar.width), parse_bites(text) if text else None)
            except PerfectPlayError as error:
                raise error.at(f"Line {row.number}, column {index + 1}") from None
