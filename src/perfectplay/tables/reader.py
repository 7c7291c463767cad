"""Reading a whole table of any cells, such as a class list."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from perfectplay.errors import InputError
from perfectplay.tables.cells import Record, find_delimiter, records
from perfectplay.tables.lines import SAMPLE, Line, filled_lines, note_skipped, plain_line_ends
from perfectplay.tables.numbers import is_value
from perfectplay.tables.source import load
from perfectplay.tables.summaries import without_labelled_summaries
from perfectplay.tables.table import Table, row_naming

_MAX_TITLES = 20


def read_table(
    data: str | bytes,
    *,
    expect: Iterable[str] = (),
    header: bool | None = None,
    sheet: str | None = None,
) -> Table:
    """Read a table from text, or from the bytes of a text file or a workbook.

    The header is the row with the most of the names that the caller may `expect`. Failing that,
    it is the first full row, if `header` says so or if it has a word over a column of numbers.
    `sheet` is a name, or a number from 1. Titles and labelled summary rows go to the notes.

    >>> table = read_table("Class of 2026\\n\\nName;Group\\nLee, Ann;B\\n", expect=["name"])
    >>> [row.cell(table.column("name")) for row in table.rows], table.notes
    (['Lee, Ann'], ("Skipped line 1, 'Class of 2026', as a title.",))
    """
    notes: list[str] = []
    source = load(data, sheet, notes)
    lines = filled_lines(plain_line_ends(source.text))
    if not lines:
        raise InputError("The file is empty.")
    expect = [] if header is False else list(expect)
    delimiter = source.delimiter or _delimiter(lines, expect)
    opening = list(records(lines[:SAMPLE], delimiter, strict=False))
    start = row_naming(opening[:_MAX_TITLES], expect)
    if start is None:
        start = _first_full(opening)
        header = _heads_numbers(opening[start:]) if header is None else header
    else:
        header = True
    note_skipped([row.line for row in opening[:start]], "a title", notes)
    rows = list(records(lines[start:], delimiter))
    table = Table(rows[0].cells, rows[1:]) if header else Table([], rows)
    if table.names:
        table.check_widths()
    return replace(table, rows=without_labelled_summaries(table.rows, notes), notes=tuple(notes))


def _delimiter(lines: list[Line], expect: list[str]) -> str | None:
    """Return what parts the cells. A header shows that best, as other cells may hold any mark."""
    for line in lines[:_MAX_TITLES]:
        delimiter = find_delimiter([line])
        if delimiter and row_naming(list(records([line], delimiter, False)), expect) is not None:
            return delimiter
    delimiter = find_delimiter(lines)
    alone = row_naming(list(records(lines[:_MAX_TITLES], None, False)), expect) is not None
    return None if alone and delimiter == "," else delimiter  # One column of "Lee, Ann".


def _first_full(rows: list[Record]) -> int:
    """Return the index of the first of `rows` that is no title."""
    filled = [sum(map(bool, row.cells)) for row in rows]
    usual = Counter(reversed(filled)).most_common(1)[0][0]
    if usual == 1:
        # In one column, only a blank line sets a title apart, and only if it is the one gap.
        gaps = [at for at in range(1, len(rows)) if rows[at].number > rows[at - 1].number + 1]
        return gaps[0] if len(gaps) == 1 and gaps[0] <= min(3, len(rows) // 2) else 0
    return next(at for at, count in enumerate(filled) if count > 1)


def _heads_numbers(rows: list[Record]) -> bool:
    """Say whether the first of `rows` has a word over a column that holds only numbers."""
    first, *below = rows
    for index, name in enumerate(first.cells):
        cells = [cell for row in below if (cell := row.cell(index))]
        if name and not is_value(name) and cells and all(map(is_value, cells)):
            return True
    return False
