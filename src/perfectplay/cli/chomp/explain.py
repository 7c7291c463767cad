"""`chomp explain`."""

import json
from typing import Annotated

import typer

from perfectplay.chomp import explainer
from perfectplay.chomp.convention import Convention
from perfectplay.cli.chomp.options import (
    FIRST,
    POISON,
    FormOption,
    FromOption,
    JobsOption,
    MemoryOption,
    NoCacheOption,
    PoisonOption,
    PositionArgument,
    TablebaseOption,
    read_argument,
    solving,
)
from perfectplay.cli.common.explaining import print_explanation
from perfectplay.cli.common.options import JsonOption
from perfectplay.cli.common.output import with_notes


def explain(
    position: PositionArgument = None,
    every: Annotated[
        bool, typer.Option("--all", help="List the answer to every bite of the loser.")
    ] = False,
    as_json: JsonOption = False,
    poison: PoisonOption = POISON,
    first: FromOption = FIRST,
    form: FormOption = None,
    jobs: JobsOption = None,
    memory: MemoryOption = None,
    no_cache: NoCacheOption = False,
    tablebase: TablebaseOption = None,
) -> None:
    """Say who wins, how, and why."""
    convention = Convention(poison.value, first)
    start, notes = read_argument(position, form, convention)
    with solving(jobs, memory, no_cache, tablebase) as settings:
        explanation = explainer.explain(start, all_replies=every, convention=convention, **settings)
    if as_json:
        print(json.dumps(with_notes(explanation.to_dict(), (*notes, *explanation.notes))))
    else:
        print_explanation(explanation.blocks, explanation.abridged)
