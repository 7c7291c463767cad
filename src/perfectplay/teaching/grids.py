"""The cells of a table that is handed in, which may be what the student's program printed."""

import re
from collections.abc import Callable

from perfectplay.errors import InputError
from perfectplay.tables.cells import Record, find_delimiter, records
from perfectplay.tables.lines import clean, filled_lines, without_comments
from perfectplay.tables.source import load
from perfectplay.tables.summaries import without_labelled_summaries

_RULE = re.compile(r"(?m)^(?=.*[-=_]{3})[-=_+|: ]+$")  # As under the header of a Markdown table.
_LATEX = re.compile(r"\\(?:begin|end)\{.*|\\(?:hline|[a-z]+rule|centering|textbf|mathbf)|[${}]")
_LABEL = re.compile(r"(?i)(?:[a-z]{1,4} ?=? ?)?([0-9]{1,7})(?:\.0+)?:?")


def read_cells(
    data: str | bytes, sheet: str | None, notes: list[str], prepare: Callable[[str], str] = str
) -> list[Record]:
    """Return every row, titles too, without empty cells at its end. Adds to `notes`.

    `prepare` changes the text before it is cut into cells. Where no mark parts them, spaces do.
    """
    source = load(data, sheet, notes)
    lines = filled_lines(prepare(_RULE.sub("", _without_latex(clean(source.text)))))
    lines = without_comments(lines, notes)
    rows = []
    for number, cells in records(lines, source.delimiter or find_delimiter(lines) or " "):
        end = max((at + 1 for at, cell in enumerate(cells) if cell), default=0)
        rows += [Record(number, cells[:end])] * bool(end)
    if not rows:
        raise InputError("The file is empty.")
    return without_labelled_summaries(rows, notes)


def _without_latex(text: str) -> str:
    """Return a LaTeX `tabular` with tabs between its cells, and any other `text` as it is."""
    if not re.search(r"(?m)&.*\\\\", text):
        return text
    text = text.replace("\\backslash", "\\").replace("\\\\", "").replace("\t", " ")
    return _LATEX.sub("", text).replace("&", "\t")


def without_margin(rows: list[Record]) -> list[Record]:
    """Return `rows` without the empty columns on their left."""
    margin = min(next(at for at, cell in enumerate(row.cells) if cell) for row in rows)
    return [Record(row.number, row.cells[margin:]) for row in rows]


def label(cell: str) -> int | None:
    """Return the number in the label of a row or a column, such as `3` or `n = 3`."""
    found = _LABEL.fullmatch(cell)
    return int(found[1]) if found else None
