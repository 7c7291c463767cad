"""`coins explain`."""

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
)
from perfectplay.cli.coins.rules import (
    AgainstOption,
    CircleOption,
    EndsOption,
    FirstOption,
    TakeOption,
    read_rules,
)
from perfectplay.cli.common.explaining import print_explanation
from perfectplay.cli.common.options import (
    JsonOption,
    SheetOption,
)
from perfectplay.cli.common.output import with_notes
from perfectplay.coins import explainer, to_json


def explain(
    values: ValuesArgument = None,
    every: Annotated[bool, typer.Option("--all", help="Give every move of a long game.")] = False,
    as_json: JsonOption = False,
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
    """Show the perfect game, and where simpler strategies go wrong."""
    rules = read_rules(take, ends, circle, first, against)
    reading = Source(values, file, column, count_line, comma, wrapped, summary_rows, sheet).read()
    explanation = explainer.explain(reading.row, all_moves=every, **rules.keywords())
    if as_json:
        print(to_json(with_notes(explanation.to_dict(), reading.notes)))
    else:
        print_explanation(explanation.blocks, explanation.abridged)
