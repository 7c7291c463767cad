"""The options that say where a row of coins comes from and how to read it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated

import typer

from perfectplay.cli.common.options import SheetOption, joined
from perfectplay.cli.common.output import note, progress_bar
from perfectplay.coins.reading import Reading, read_cases, read_each_line, read_row
from perfectplay.errors import InputError, quoted
from perfectplay.files import read_bytes


class Comma(StrEnum):
    """What a comma between digits can be."""

    separator = "separator"
    decimal = "decimal"
    thousands = "thousands"


_PANEL = "Reading the row"

ValuesArgument = Annotated[
    list[str] | None, typer.Argument(help="The coins, such as 3 10 2 1.", show_default=False)
]
FileOption = Annotated[
    str | None,
    typer.Option("--file", help="Read the coins from a file; - is stdin.", rich_help_panel=_PANEL),
]
ColumnOption = Annotated[
    str | None,
    typer.Option("--column", help="A table's column, by name or number.", rich_help_panel=_PANEL),
]
CountLineOption = Annotated[
    bool | None,
    typer.Option(
        "--count-line/--no-count-line",
        help="Whether the first value is the number of coins.",
        rich_help_panel=_PANEL,
    ),
]
CommaOption = Annotated[
    Comma | None,
    typer.Option("--comma", help="What a comma between digits is.", rich_help_panel=_PANEL),
]
WrappedOption = Annotated[
    bool,
    typer.Option(
        "--wrapped", help="Read all lines as one row, not as columns.", rich_help_panel=_PANEL
    ),
]
SummaryRowsOption = Annotated[
    int | None,
    typer.Option(
        "--summary-rows",
        metavar="N",
        help="Skip the last N rows, such as totals; 0 reads them all.",
        rich_help_panel=_PANEL,
    ),
]


@dataclass(frozen=True)
class Source:
    """Where a command's coins come from, and the options for reading them."""

    values: ValuesArgument = None
    file: FileOption = None
    column: ColumnOption = None
    count_line: CountLineOption = None
    comma: CommaOption = None
    wrapped: WrappedOption = False
    summary_rows: SummaryRowsOption = None
    sheet: SheetOption = None

    def _text(self) -> str | bytes:
        """Return the arguments as text, or the contents of the file."""
        typed = joined(self.values)
        if self.values and self.file is not None:
            raise InputError("Give the coins as arguments or with --file, not both.")
        if not self.values and self.file is None:
            raise InputError("There are no coins: give values such as 3 10 2 1, or --file FILE.")
        return typed if self.file is None else read_bytes(self.file)

    def read(self) -> Reading:
        """Read the row, and print its notes on stderr."""
        text = self._text()
        with progress_bar("Reading") as progress:
            reading = read_row(
                text,
                column=self.column,
                count_line=self.count_line,
                comma=self.comma,
                wrapped=self.wrapped,
                summary_rows=self.summary_rows,
                sheet=self.sheet,
                progress=progress,
            )
        _say([reading])
        return reading

    def read_each_line(self) -> list[Reading]:
        """Read a row from each line, and print their notes on stderr."""
        if self.count_line or self.wrapped:
            raise InputError(
                "--each-line reads every value of a line as a coin, so it does not go with "
                "--count-line or --wrapped; --cases reads counts."
            )
        text = self._text()
        with progress_bar("Reading") as progress:
            readings = read_each_line(
                text,
                column=self.column,
                comma=self.comma,
                summary_rows=self.summary_rows,
                sheet=self.sheet,
                progress=progress,
            )
        _say(readings)
        return readings

    def read_cases(self) -> list[Reading]:
        """Read a row from each case of a judge's input, and print their notes on stderr."""
        if self.column is not None or self.summary_rows:
            raise InputError("--cases does not go with --column or --summary-rows.")
        text = self._text()
        with progress_bar("Reading") as progress:
            readings = read_cases(
                text,
                count_line=self.count_line,
                comma=self.comma,
                sheet=self.sheet,
                progress=progress,
            )
        _say(readings)
        return readings


def _say(readings: Sequence[Reading]) -> None:
    """Print each different note of the `readings` once."""
    for sentence in dict.fromkeys(sentence for reading in readings for sentence in reading.notes):
        note(sentence)


def parse_cell(text: str) -> tuple[int, int]:
    """Read the I,J of `--cell`."""
    found = re.fullmatch(r"[Vv]?\(?\s*(-?\d{1,9})\s*[,; ]\s*(-?\d{1,9})\s*\)?", text.strip())
    if not found:
        raise InputError(f"{quoted(text)} is not a cell: write it as I,J, such as 1,4.")
    return int(found[1]), int(found[2])
