"""Writing a gradebook, as CSV or as a workbook, in which no text can run as a formula."""

import csv
import io
import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from perfectplay.draw.export import check_target
from perfectplay.files import write_bytes
from perfectplay.teaching.marks import Grade

FORMATS = ("csv", "xlsx")

_FORMULA_STARTS = ("=", "+", "-", "@")


def as_text_cell(text: str) -> str:
    """Put an apostrophe before `text` if a spreadsheet would take it for a formula."""
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text


def from_text_cell(cell: str) -> str:
    """Take off the apostrophe that `as_text_cell` put on."""
    return cell[1:] if cell.startswith("'") and as_text_cell(cell[1:]) == cell else cell


def as_csv(rows: Iterable[Sequence[str | int]]) -> str:
    """Write `rows` so that a spreadsheet takes none of their text for a formula."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        [as_text_cell(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return text.getvalue()


def csv_bytes(text: str) -> bytes:
    """Encode a CSV file. Excel garbles accents unless it starts with a byte-order mark."""
    return text.encode("ascii" if text.isascii() else "utf-8-sig", "replace")


def _rows(grades: Iterable[Grade]) -> list[Sequence[str | int]]:
    """Return the header, and a row for each student."""
    return [Grade._fields, *((*grade[:-1], " ".join(grade.mistakes)) for grade in grades)]


def gradebook_csv(grades: Iterable[Grade]) -> str:
    """Write `grades` under the header `student,right,total,mistakes`.

    >>> gradebook_csv([Grade("=Ann", 3, 3)]).splitlines()[1]
    "'=Ann,3,3,"
    """
    return as_csv(_rows(grades))


def _workbook(grades: Iterable[Grade]) -> bytes:
    """Write `grades` as .xlsx, whose cells have types, so that 007 stays a name."""
    from xlsxwriter import Workbook

    data = io.BytesIO()
    with Workbook(data, {"in_memory": True}) as workbook:
        sheet = workbook.add_worksheet("Grades")
        for down, row in enumerate(_rows(grades)):
            for across, cell in enumerate(row):
                write = sheet.write_string if isinstance(cell, str) else sheet.write_number
                write(down, across, cell)
        sheet.autofit()
    return data.getvalue()


def save_gradebook(grades: Iterable[Grade], path: str | os.PathLike[str]) -> None:
    """Write `grades` to a .csv or .xlsx file. A failure changes no file."""
    target = Path(path)
    is_workbook = check_target(target, FORMATS) == "xlsx"
    write_bytes(target, _workbook(grades) if is_workbook else csv_bytes(gradebook_csv(grades)))
