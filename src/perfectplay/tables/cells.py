"""From lines to cells."""

import csv
import re
from collections.abc import Iterator
from typing import NamedTuple

from perfectplay.errors import InputError
from perfectplay.files import INVISIBLE
from perfectplay.tables.lines import SAMPLE, Line

_PADDING = " \t\u00a0\u202f" + "".join(map(chr, INVISIBLE))


class Record(NamedTuple):
    """The cells of one row of a table, and the line that it starts on."""

    number: int
    cells: list[str]

    def cell(self, index: int) -> str:
        """Return the cell at `index`, from 0, which is empty past the end of the row."""
        return self.cells[index] if index < len(self.cells) else ""

    @property
    def line(self) -> Line:
        """The filled cells as one line, for a message."""
        return Line(self.number, " ".join(filter(None, self.cells)))


def find_delimiter(lines: list[Line]) -> str | None:
    """Return the semicolon, tab, comma or bar that parts the cells on most lines, if one does."""
    sample = [re.sub(r'"[^"]*"', "", line.text) for line in lines[:SAMPLE]]
    return next((d for d in "\t;,|" if 2 * sum(d in text for text in sample) > len(sample)), None)


def records(lines: list[Line], delimiter: str | None, strict: bool = True) -> Iterator[Record]:
    """Yield a row for each of `lines`, which is one cell where there is no `delimiter`.

    With `strict`, a quote that is never closed is an error.
    """
    # An open quote must not reach into the next line. Without quotes, one reader is quicker.
    quoted = any('"' in line.text for line in lines)
    for batch in ([line] for line in lines) if quoted else [lines]:
        texts = (" ".join(t.split()) if delimiter == " " else t.rstrip(" ") for _, t in batch)
        rows = csv.reader(texts, delimiter=delimiter or "\0", skipinitialspace=True, strict=strict)
        try:
            for line, cells in zip(batch, rows, strict=True):
                yield Record(line.number, [cell.strip(_PADDING) for cell in cells])
        except csv.Error as error:
            number = batch[rows.line_num - 1].number
            raise InputError(f"Line {number} is not a row of CSV: {error}.") from None
