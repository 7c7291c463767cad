"""Reading a row from text: finding its layout, and handing it to the reader for that."""

import codecs
import re
from dataclasses import dataclass

from perfectplay.coins.exact import Number, units_from_numbers
from perfectplay.coins.reading import columns, commas, sequence
from perfectplay.coins.reading.lines import (
    Line,
    content_lines,
    note_skipped,
    split_heading,
    strip_brackets,
)
from perfectplay.coins.reading.number import FORMS, parse_value
from perfectplay.coins.row import Row, row_of_units
from perfectplay.coins.units import CHUNK
from perfectplay.errors import InputError, TooLargeError
from perfectplay.files import decode
from perfectplay.progress import Progress, part_of, unreported

BULK_FROM = 200_000  # Bytes. A shorter file is read before NumPy would have started.

_HEADING = "a title or header"
# Up to a few lines of letters, then perhaps a bracket, then a number.
_PLAIN_START = re.compile(rb"((?:[A-Za-z][A-Za-z _:]*\r?\n|\r?\n){0,5}) *(\[?)(?=-?\d)")


@dataclass(frozen=True)
class Reading:
    """A row that was read from text, and sentences on any choice that was made in reading it."""

    row: Row
    notes: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, object]:
        """Return what the reading adds to a JSON answer: its notes, if it has any."""
        return {"notes": list(self.notes)} if self.notes else {}


def read_row(
    text: str | bytes,
    *,
    column: str | None = None,
    count_line: bool | None = None,
    comma: str | None = None,
    wrapped: bool = False,
    progress: Progress | None = None,
) -> Reading:
    """Read one row of coins from `text`, or from the bytes of a file in any common encoding.

    The options settle what the text leaves unclear. `column` is a name, or a number from 1.
    `count_line` says whether the first value counts the others. `comma` is "separator",
    "decimal" or "thousands". `wrapped` reads lines of equal length as one row, not as columns.
    """
    progress = progress or unreported
    if column is not None and wrapped:
        raise InputError("Read either one column or all lines as one wrapped row, not both.")
    if len(text) >= BULK_FROM and column is None and comma in (None, "separator"):
        data = text.encode(errors="replace") if isinstance(text, str) else text
        if reading := _read_plain(data, count_line, progress):
            return reading
    notes: list[str] = []
    heading, body = _heading_and_body(text, comma, notes, part_of(progress, 0, 2))
    progress = part_of(progress, 1, 2)
    body, bracketed = _unwrap(body)
    header = heading[-1] if heading else None
    body, role = _settle_marks(body, header, comma, column is not None, notes)
    if column is not None or (not wrapped and not bracketed and columns.is_table(heading, body)):
        values = _read_column(heading, body, column, role, notes, progress)
        counted = count_line and sequence.starts_with_count(
            values[0], len(values) - 1, True, True, True, notes
        )
    else:
        note_skipped(heading, _HEADING, notes)
        values, widths = [], []
        within_line = progress if len(body) <= 2 else unreported
        for index, line in enumerate(body):
            if index % CHUNK == CHUNK - 1:
                progress(index / len(body))
            widths.append(sequence.parse_line(line, role, values, within_line))
        if not values:
            raise _no_coins(body[0].number)
        alone = widths[0] == 1 and not bracketed
        one_a_line = len(values) == len(widths)
        counted = sequence.starts_with_count(
            values[0], len(values) - 1, alone, one_a_line, count_line, notes
        )
        if not (counted or wrapped or bracketed or (alone and len(widths) == 2)):
            sequence.check_wrapping(widths, header, notes)
    return Reading(
        row_of_units(*units_from_numbers(values[1:] if counted else values)), tuple(notes)
    )


def read_each_line(
    text: str | bytes, *, comma: str | None = None, progress: Progress = unreported
) -> list[Reading]:
    """Read a row from each line. Notes on the text as a whole go with the first."""
    notes: list[str] = []
    heading, body = _heading_and_body(text, comma, notes, part_of(progress, 0, 2))
    progress = part_of(progress, 1, 2)
    if heading and re.search(r"^\W*\d|\d[\s,;]+-?\d", heading[-1].text):
        body.insert(0, heading.pop())  # A mistyped row must not shift every answer up by one.
    note_skipped(heading, _HEADING, notes)
    readings = []
    for index, whole in enumerate(body):
        progress(index / len(body))
        (line,), role = _settle_marks(_unwrap([whole])[0], None, comma, False, notes)
        values: list[Number] = []
        if not sequence.parse_line(line, role, values):
            raise _no_coins(line.number)
        readings.append(Reading(row_of_units(*units_from_numbers(values)), tuple(notes)))
        notes = []
    return readings


def _no_coins(line: int) -> InputError:
    """Return the error for a row, at `line`, with nothing in it."""
    return InputError(f"Line {line}, column 1: the row is empty, with no coins to play for.")


def _heading_and_body(
    text: str | bytes, comma: str | None, notes: list[str], progress: Progress
) -> tuple[list[Line], list[Line]]:
    """Check `comma`, and return the lines above the values and the rest, adding to `notes`."""
    if comma is not None and comma not in FORMS:
        raise InputError(f"A comma must be read as one of {', '.join(FORMS)}.")
    lines = content_lines(text if isinstance(text, str) else decode(text), notes, progress)
    if not lines:
        raise _no_coins(1)
    return split_heading(lines)


def _unwrap(body: list[Line]) -> tuple[list[Line], bool]:
    """Return `body` without the brackets around its values, and whether all were inside them."""
    inner, bracketed = strip_brackets(body)
    if not inner:
        raise _no_coins(body[0].number)
    if not bracketed and len(body) > 1 and body[0].text.strip().isdecimal():
        return [body[0], *strip_brackets(body[1:])[0]], False  # A count, then a list.
    return inner, bracketed


def _settle_marks(
    body: list[Line], header: Line | None, comma: str | None, by_column: bool, notes: list[str]
) -> tuple[list[Line], str]:
    """Return `body` with spaced thousands joined, and what its commas are, adding to `notes`."""
    if comma != "separator":
        body = commas.join_thousands(body, notes)
    role = comma or commas.comma_role(body, header, by_column, notes)
    commas.note_doubts(body, comma, role, notes)
    return body, role


def _read_column(
    heading: list[Line],
    body: list[Line],
    column: str | None,
    role: str,
    notes: list[str],
    progress: Progress,
) -> list[Number]:
    """Return the values in `column` of a table, or in its only numeric one, adding to `notes`."""
    delimiter = columns.find_delimiter(body)
    if delimiter == "," and role != "separator" and '"' not in "".join(line.text for line in body):
        delimiter = " "  # The commas are inside the numbers.
    rows = list(columns.records(body, delimiter))
    width = max(len(row.cells) for row in rows[:200])
    # A header over a single column is one name, even if it has spaces.
    above = [
        row
        for line in heading
        for row in columns.records([line], delimiter if width > 1 else "\t", False)
    ]
    at = columns.find_header(above, width, column)
    names = [] if at is None else above[at].cells
    note_skipped(heading[:at], _HEADING, notes)
    if at is not None:
        rows[:0] = above[at + 1 :]
    columns.check_widths(rows, len(names) if names and delimiter != " " else len(rows[0].cells))
    index = columns.choose_column(rows, names, column)
    if column is None:
        notes.append(
            f"Read column {columns.describe(index, names)}, the only one with numbers, from line "
            f"{rows[0].number}."
        )
    values = []
    for done, row in enumerate(rows):
        if not done % CHUNK:
            progress(done / len(rows))
        try:
            values.append(parse_value(row.cell(index), role))
        except (InputError, TooLargeError) as error:
            place = f"Line {row.number}, column {columns.describe(index, names)}"
            raise error.at(place) from None
    columns.drop_total(rows[-1], values, notes)
    return values


def _read_plain(data: bytes, count_line: bool | None, progress: Progress) -> Reading | None:
    """Read whole numbers, one a line or all on one, by the fast path; None for any other text."""
    skip = len(codecs.BOM_UTF8) if data.startswith(codecs.BOM_UTF8) else 0
    start = _PLAIN_START.match(data, skip)
    if not start or not re.fullmatch(rb"[-\d\s,;\]]*", data[start.end() : start.end() + 1000]):
        return None
    tail = data[-100:].rstrip()
    if start[2] and not tail.endswith(b"]"):
        return None
    stop = len(data) - len(data[-100:]) + len((tail[:-1] if start[2] else tail).rstrip(b",; \t"))
    if b";" in data[stop:] and data.find(b";", start.end(), stop) < 0:
        return None  # The only semicolon makes one cell of "1,200;" or "1 200;".
    notes: list[str] = []
    heading, rest = split_heading(content_lines(start[1].decode() + "0", notes))

    from perfectplay.coins.reading import bulk

    found = bulk.scan(data, start.end(), stop, progress)
    if found is None or len(rest) > 1:
        return None
    values, alone, one_a_line = found
    note_skipped(heading, _HEADING, notes)
    counted = sequence.starts_with_count(
        int(values[0]), len(values) - 1, alone and not start[2], one_a_line, count_line, notes
    )
    return Reading(row_of_units(values[1:] if counted else values), tuple(notes))
