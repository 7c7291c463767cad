"""Files with a row on each line: which part of a line is the row, and which is its name."""

import re
from typing import NamedTuple

from perfectplay.coins.reading import spaces
from perfectplay.coins.reading.layout import Layout, is_header
from perfectplay.errors import InputError
from perfectplay.tables.cells import find_delimiter
from perfectplay.tables.lines import Line
from perfectplay.tables.numbers import is_value, unquoted
from perfectplay.tables.table import NAME_HEADERS, Table, name_key, table_of
from perfectplay.tables.titles import makeup_of

_CELL = r'"[^"]*"|[^,;\t:"\[({]*'
_LISTED = re.compile(r" *(?P<name>\d+)[.:)]\s+(?=-?\d+(?![\d.])|\[)")  # As in `1. 6 20 3`.
_FIRST_CELL = re.compile(rf" *(?P<name>{_CELL}) *[,;\t:]")
_LAST_CELL = re.compile(rf"[,;\t] *(?P<name>{_CELL})[\s,;]*$")
_FIRST_WORDS = re.compile(r" *(?P<name>(?:[^\W\d]\S* +)+)")
_UNQUOTED_LIST = re.compile(r'"[^"]*"|(\[[^]"]*\])')


class NamedLine(NamedTuple):
    """The text of one row of coins, and its name if it has one."""

    line: Line
    name: str | None = None


def _is_word(cell: str) -> bool:
    """Say whether `cell` is text: it has a letter, and is no number, mistyped or not."""
    return bool(re.match(r"\W*[^\W\d_]", cell)) and not is_value(cell)


def _is_list(cell: str) -> bool:
    """Say whether `cell` holds several numbers, or any in brackets."""
    makeup = makeup_of(Line(0, cell))
    several = makeup.values > 1 and not is_value(spaces.joined(cell))
    return not makeup.words and (several or cell.startswith("["))


def _table(layout: Layout, column: str | None, notes: list[str]) -> Table:
    """Cut the lines into cells, of which a list in brackets is one. Adds titles to `notes`."""
    body = [
        Line(number, _UNQUOTED_LIST.sub(lambda m: f'"{m[1]}"' if m[1] else m[0], text))
        for number, text in layout.body
    ]
    delimiter = layout.source.delimiter or find_delimiter(layout.heading[-1:] or body)
    expected = [] if column is None else [column]
    return table_of(layout.heading, body, delimiter or find_delimiter(body), expected, notes)


def named_lines(layout: Layout, column: str | None, notes: list[str]) -> list[NamedLine]:
    """Return the rows, from `column`, the only column of lists, or whole lines. Adds to `notes`."""
    if column is not None:
        table = _table(layout, column, notes)
        return _from_column(table, table.column(column))
    if layout.header and find_delimiter([layout.header]):
        titles: list[str] = []
        table = _table(layout, None, titles)
        lists = [i for i in range(table.width) if any(_is_list(r.cell(i)) for r in table.rows)]
        if lists and len(table.rows[0].cells) > 1:
            index = table.only(lists, "the rows")
            notes += [*titles, f"Read the rows in column {table.describe(index)}."]
            return _from_column(table, index)
    layout.skip_heading(notes)
    return _from_lines(layout)


def _from_column(table: Table, index: int) -> list[NamedLine]:
    """Return the cells of one column, with the names in the first column that has names."""
    # A list that was not in quotes has spilled into the next cells.
    spilled = [row for row in table.rows if not _is_list(row.cell(index))]
    Table(table.names, spilled).check_widths(len(table.names or table.rows[0].cells))
    for row in table.rows:
        if not row.cell(index):
            raise InputError(f"{table.place(row, index)}: the cell is empty.")
    names = next((at for at in range(table.width) if at != index and _has_names(table, at)), None)
    return [
        NamedLine(Line(row.number, row.cell(index)), None if names is None else row.cell(names))
        for row in table.rows
    ]


def _has_names(table: Table, index: int) -> bool:
    """Say whether a column has names: by its header, or by being first, words or all unlike."""
    if index < len(table.names) and name_key(table.names[index]) in NAME_HEADERS:
        return True
    cells = [row.cell(index) for row in table.rows]
    signs = index == 0, all(map(_is_word, cells)), len(set(cells)) == len(cells)
    return sum(signs) > 1


def _heads_names(header: Line) -> bool:
    """Say whether the first column has names: by its header, or as the odd one in `sid,c1,c2`."""
    first, *others = (re.sub(r"\d+", "#", name.strip()) for name in re.split("[,;\t]", header.text))
    is_odd = len(others) > 1 and len(set(others)) == 1 and "#" in others[0] and "#" not in first
    return is_odd or is_header(header)


def _from_lines(layout: Layout) -> list[NamedLine]:
    """Return whole lines, less the name that each starts or ends with, if all have one."""
    body, header = layout.without_margin().body, layout.header
    # Pandas writes its index under an empty header.
    numbered = bool(header and (_heads_names(header) or re.match(r"[,;\t]\w", header.text)))
    for pattern in (_LISTED, _FIRST_CELL, _FIRST_WORDS, _LAST_CELL):
        found = [
            pattern.search(line.text) if pattern is _LAST_CELL else pattern.match(line.text)
            for line in body
        ]
        names = [unquoted(each["name"]) for each in found if each]
        if len(names) == len(body) and (
            (numbered and pattern is _FIRST_CELL)
            or (pattern is _LISTED and names == [str(n + 1) for n in range(len(names))])
            or _are_names(names, body, header is not None)
        ):
            return [
                NamedLine(_without(line, each), name)
                for line, each, name in zip(body, filter(None, found), names, strict=True)
            ]
    return [NamedLine(line) for line in body]


def _are_names(cells: list[str], body: list[Line], under_header: bool) -> bool:
    """Say whether `cells` are names. `Game 1` is, but `Ann 6` may end in the first coin."""
    if not all(map(_is_word, cells)) or (len(cells) == 1 and len(cells[0]) == 1):
        return False
    stems = {re.sub(r" +-?[\d.]+$", "", cell) for cell in cells}
    by_commas = any(f"{cell}," in line.text for cell, line in zip(cells, body, strict=True))
    return under_header or not by_commas or stems == set(cells) or len(stems) == 1 < len(cells)


def _without(line: Line, name: re.Match[str]) -> Line:
    """Return `line` with spaces in the place of its `name`."""
    rest = line.text[: name.start()] + " " * len(name[0]) + line.text[name.end() :]
    # A semicolon still shows that 1,5 is one cell, where it is the only one.
    return Line(line.number, rest + ";" * bool(re.search(r"[;\t]", name[0])))
