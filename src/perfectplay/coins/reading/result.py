"""What a reader is asked, and what it gives back."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from perfectplay.coins.exact import Number, units_from_numbers
from perfectplay.coins.row import Row, row_of_units
from perfectplay.errors import InputError
from perfectplay.tables.numbers import FORMS


@dataclass(frozen=True)
class Choices:
    """The caller's word on what a text leaves unclear. `read_row` describes each."""

    column: str | None = None
    count_line: bool | None = None
    comma: str | None = None
    wrapped: bool = False
    summary_rows: int | None = None
    sheet: str | None = None

    def __post_init__(self) -> None:
        """Refuse choices that mean nothing, alone or together."""
        if self.column is not None and self.wrapped:
            raise InputError("Read either one column or all lines as one wrapped row, not both.")
        if self.comma is not None and self.comma not in FORMS:
            raise InputError(f"A comma must be read as one of {', '.join(FORMS)}.")
        if self.summary_rows is not None and self.summary_rows < 0:
            raise InputError("The number of summary rows cannot be negative.")


@dataclass(frozen=True)
class Reading:
    """A row that was read from text, and sentences on any choice that was made in reading it."""

    row: Row
    notes: tuple[str, ...] = ()
    name: str | None = None
    """What its line calls it, in a file with a row on each line."""

    def to_dict(self) -> dict[str, object]:
        """Return what the reading adds to a JSON answer: its name and notes, if it has any."""
        named: dict[str, object] = {} if self.name is None else {"name": self.name}
        return named | {"notes": list(self.notes)} if self.notes else named


def reading_of(values: Sequence[Number], notes: Iterable[str], name: str | None = None) -> Reading:
    """Return the reading of a row of `values`."""
    return Reading(row_of_units(*units_from_numbers(values)), tuple(notes), name)


def no_coins(line: int) -> InputError:
    """Return the error for a row, at `line`, with nothing in it."""
    return InputError(f"Line {line}, column 1: the row is empty, with no coins to play for.")
