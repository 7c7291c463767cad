"""`coins mark`."""

from typing import Annotated

import typer

from perfectplay.cli.coins.options import CommaOption
from perfectplay.cli.coins.rules import (
    AgainstOption,
    CircleOption,
    EndsOption,
    FirstOption,
    TakeOption,
    read_rules,
)
from perfectplay.cli.common.marking import mark_command
from perfectplay.cli.common.output import note
from perfectplay.coins import read_row


def _options(
    coins: Annotated[
        str | None, typer.Option(metavar="ROW", help="The row of a table V, such as 3,10,2,1.")
    ] = None,
    comma: CommaOption = None,
    take: TakeOption = "1",
    ends: EndsOption = "both",
    circle: CircleOption = False,
    first: FirstOption = "perfect",
    against: AgainstOption = "perfect",
) -> dict[str, object]:
    """Mark answers, a table V or a program."""
    rules = read_rules(take, ends, circle, first, against).keywords()
    if coins is None:
        return rules
    reading = read_row(coins, comma=comma)
    for sentence in reading.notes:
        note(sentence)
    return {"coins": reading.row, **rules}


mark = mark_command("coins", _options)
