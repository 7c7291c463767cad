"""`coins draw`."""

from pathlib import Path
from typing import Annotated

import typer

from perfectplay.cli.coins.options import (
    ColumnOption,
    CommaOption,
    CountLineOption,
    FileOption,
    Source,
    SummaryRowsOption,
    ValuesArgument,
    WrappedOption,
    parse_cell,
)
from perfectplay.cli.common.options import SheetOption
from perfectplay.cli.common.output import note
from perfectplay.coins import Table
from perfectplay.prose import counted


def draw(
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="A .svg, .pdf or .png file.")
    ],
    values: ValuesArgument = None,
    cell: Annotated[
        str | None,
        typer.Option(metavar="I,J", help="Draw the arrows from this cell. By default, 1,n."),
    ] = None,
    file: FileOption = None,
    column: ColumnOption = None,
    count_line: CountLineOption = None,
    comma: CommaOption = None,
    wrapped: WrappedOption = False,
    summary_rows: SummaryRowsOption = None,
    sheet: SheetOption = None,
) -> None:
    """Draw the table V, the perfect game and one cell's sources."""
    from perfectplay.draw import export, table_svg
    from perfectplay.draw.coins import check_row_size

    export.check_target(output)
    place = None if cell is None else parse_cell(cell)
    row = Source(values, file, column, count_line, comma, wrapped, summary_rows, sheet).read().row
    check_row_size(len(row))
    export.save(table_svg(Table(row), place), output)
    note(f"Wrote {output}: the table V of {counted(len(row), 'coin')}.")
