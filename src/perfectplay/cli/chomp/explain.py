"""`chomp explain`."""

import json
from typing import Annotated

import typer

from perfectplay.chomp import explainer, notation
from perfectplay.cli.chomp.options import (
    JobsOption,
    MemoryOption,
    NoCacheOption,
    PositionArgument,
    TablebaseOption,
    solving,
)
from perfectplay.cli.common.explaining import print_explanation
from perfectplay.cli.common.options import JsonOption, joined
from perfectplay.cli.common.output import with_notes


def explain(
    position: PositionArgument = None,
    every: Annotated[
        bool, typer.Option("--all", help="List the answer to every bite of the loser.")
    ] = False,
    as_json: JsonOption = False,
    jobs: JobsOption = None,
    memory: MemoryOption = None,
    no_cache: NoCacheOption = False,
    tablebase: TablebaseOption = None,
) -> None:
    """Say who wins, how, and why."""
    start = notation.parse_position(joined(position))
    with solving(jobs, memory, no_cache, tablebase) as settings:
        explanation = explainer.explain(start, all_replies=every, **settings)
    if as_json:
        print(json.dumps(with_notes(explanation.to_dict(), explanation.notes)))
    else:
        print_explanation(explanation.blocks, explanation.abridged)
