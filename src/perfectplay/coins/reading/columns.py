"""One column of a wider table, such as a spreadsheet saves."""

import csv
import re
from collections.abc import Iterator
from typing import NamedTuple

from perfectplay.advice import Advice, Remedy
from perfectplay.coins.exact import Number, units_from_numbers
from perfectplay.coins.reading.lines import Line, typical_makeup
from perfectplay.coins.reading.number import is_value, unquoted
from perfectplay.errors import InputError, quoted

_TOTAL = re.compile(r"(?i)(?:grand |sub)?(?:total|totals|totaal|totale|sum|summe|gesamt)\W*")


class Record(NamedTuple):
    """The cells of one row of a table, and the line that it starts on."""

    number: int
    cells: list[str]

    def cell(self, index: int) -> str:
        """Return the cell at `index`, from 0, which is empty past the end of the row."""
        return self.cells[index] if index < len(self.cells) else ""


def is_table(heading: list[Line], body: list[Line]) -> bool:
    """Say whether `body` has columns of text, or named columns, beside its values."""
    makeup = typical_makeup(body)
    named = (
        bool(heading)
        and makeup.delimited
        and bool(re.search(r"[,;\t]\s*\w", heading[-1].text.replace('"', "")))
    )
    if re.match(r"\s*-\s", body[0].text):
        return False  # That may be a minus sign, and must not pass for a column of text.
    if len(body) == 1:
        return named and makeup.words > 0
    indented = all(line.text[0] in ",;" for line in body)
    return named or indented or (makeup.words > 0 and (makeup.delimited or makeup.values == 1))


def find_delimiter(body: list[Line]) -> str:
    """Return the character that parts the cells on most lines, or a space."""
    sample = [re.sub(r'"[^"]*"', "", line.text) for line in body[:200]]
    return next((d for d in ";\t," if 2 * sum(d in text for text in sample) > len(sample)), " ")


def records(lines: list[Line], delimiter: str, strict: bool = True) -> Iterator[Record]:
    """Yield the rows of `lines`. With `strict`, a quote that is never closed is an error."""
    texts = (
        " ".join(line.text.split()) if delimiter == " " else line.text.rstrip(" ") for line in lines
    )
    reader = csv.reader(texts, delimiter=delimiter, skipinitialspace=True, strict=strict)
    start = 0
    try:
        for cells in reader:
            yield Record(lines[start].number, [cell.strip() for cell in cells])
            start = reader.line_num
    except csv.Error as error:
        raise InputError(f"Line {lines[start].number} is not a row of CSV: {error}.") from None


def _key(name: str) -> str:
    """Return a column's name without the case, spaces and punctuation that people vary."""
    return re.sub(r"[\s_-]+", "", unquoted(name)).casefold()


def find_header(above: list[Record], width: int, column: str | None) -> int | None:
    """Return which of the rows `above` the values names their `width` columns, if one does.

    Any row under it is data, so that a word in the first row of a table is not taken for a header.
    """
    if column is not None:
        for index in reversed(range(len(above))):
            if _key(column) in map(_key, above[index].cells):
                return index
    # The first cell counts even if empty, as it is over the index column that pandas writes.
    named = [1 + sum(map(bool, row.cells[1:])) for row in above]
    if not named or max(named) < min(2, width):
        return None
    first = named.index(max(named)) if max(named) <= width else len(above) - 1
    # A blank line after a row shows that it was a title.
    while first + 1 < len(above) and above[first + 1].number > above[first].number + 1:
        first += 1
    return first


def choose_column(rows: list[Record], names: list[str], column: str | None) -> int:
    """Return the index of the `column` asked for, or else of the only one that holds numbers."""
    width = max(len(row.cells) for row in rows)
    if column is None:
        found = [i for i in range(width) if any(is_value(row.cell(i)) for row in rows)]
    else:
        found = [i for i, name in enumerate(names) if name == column] or [
            i for i, name in enumerate(names) if name and _key(name) == _key(column)
        ]
        if not found and re.fullmatch(r"[0-9]{1,9}", column) and 1 <= int(column) <= width:
            found = [int(column) - 1]
    if len(found) == 1:
        return found[0]
    listed = [describe(index, names) for index in found or range(width)]
    choices = ", ".join(listed[:12]) + (", ..." if len(listed) > 12 else "")
    if found:
        raise InputError(
            Advice(
                f"It is unclear which column holds the coins, as it could be any of {choices}",
                Remedy("column", "chooses one by its name or number"),
            )
        )
    missing = "with numbers" if column is None else quoted(column)
    raise InputError(f"There is no column {missing}; the columns are {choices}.")


def describe(index: int, names: list[str]) -> str:
    """Name a column by its number, and by its header if it has one."""
    name = names[index] if index < len(names) else ""
    return f"{index + 1} ({quoted(name)})" if name else str(index + 1)


def check_widths(rows: list[Record], width: int) -> None:
    """Refuse a row with more than `width` cells, whose columns may have shifted."""
    for row in rows:
        if any(row.cells[width:]):
            raise InputError(
                f"Line {row.number}, column {width + 1}: the row has more cells than the "
                f"{width} of the first; put quotes around a cell that holds a separator."
            )


def drop_total(last: Record, values: list[Number], notes: list[str]) -> None:
    """Remove the last of `values` if its row, `last`, is a labelled total; add that to `notes`."""
    if len(values) > 1 and any(map(_TOTAL.fullmatch, last.cells)):
        *coins, claimed = units_from_numbers(values)[0]
        if sum(coins) == claimed:
            values.pop()
            notes.append(f"Skipped line {last.number}, as the total of the values above it.")
        else:
            notes.append(f"Read line {last.number} as a coin, since it is not the others' total.")
