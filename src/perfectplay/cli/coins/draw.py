"""`coins draw`."""

from pathlib import Path
from typing import Annotated, Literal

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
from perfectplay.cli.coins.rules import (
    AgainstOption,
    CircleOption,
    EndsOption,
    FirstOption,
    TakeOption,
    read_rules,
)
from perfectplay.cli.common.explaining import BlankOption, CropOption
from perfectplay.cli.common.options import SheetOption
from perfectplay.cli.common.output import note
from perfectplay.coins import Table
from perfectplay.coins.variants.position import under
from perfectplay.errors import InputError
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
    view: Annotated[
        Literal["table", "row"], typer.Option(help="The table V, or just the coins.")
    ] = "table",
    blank: BlankOption = False,
    crop: CropOption = False,
    take: TakeOption = "1",
    ends: EndsOption = "both",
    circle: CircleOption = False,
    first: FirstOption = "perfect",
    against: AgainstOption = "perfect",
    file: FileOption = None,
    column: ColumnOption = None,
    count_line: CountLineOption = None,
    comma: CommaOption = None,
    wrapped: WrappedOption = False,
    summary_rows: SummaryRowsOption = None,
    sheet: SheetOption = None,
) -> None:
    """Draw the table V with the perfect game, or just the row."""
    from perfectplay.draw import export, row_svg, table_svg
    from perfectplay.draw.coins import check_row_size

    rules = read_rules(take, ends, circle, first, against)
    export.check_target(output)
    if view == "row" and cell is not None:
        raise InputError("--cell is a cell of the table V, which --view row leaves out.")
    place = None if cell is None else parse_cell(cell)
    row = Source(values, file, column, count_line, comma, wrapped, summary_rows, sheet).read().row
    row = under(row, rules)
    if view == "row":
        export.save(row_svg(row), output, crop=crop)
        note(f"Wrote {output}: a {'circle' if circle else 'row'} of {counted(len(row), 'coin')}.")
        return
    check_row_size(len(row))
    export.save(table_svg(Table(row), place, blank=blank), output, crop=crop)
    note(f"Wrote {output}: the table V of {counted(len(row), 'coin')}.")
