"""`chomp draw`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from perfectplay.chomp import notation
from perfectplay.chomp.convention import Convention
from perfectplay.chomp.graph import state_graph
from perfectplay.cli.chomp.options import (
    FIRST,
    POISON,
    FormOption,
    FromOption,
    PoisonOption,
    PositionArgument,
    read_argument,
)
from perfectplay.cli.common.explaining import BlankOption, CropOption
from perfectplay.cli.common.output import note
from perfectplay.errors import InputError
from perfectplay.files import write_bytes
from perfectplay.prose import counted


class View(StrEnum):
    """How much of a state-action space to draw."""

    full = "full"
    strategy = "strategy"
    pruned = "pruned"
    board = "board"


def draw(
    output: Annotated[
        Path,
        typer.Option("--output", "-o", metavar="FILE", help="A .svg, .pdf, .png or .dot file."),
    ],
    position: PositionArgument = None,
    view: Annotated[
        View,
        typer.Option(
            help="All states; the winning bite and every reply; as far as a proof; or one board."
        ),
    ] = View.full,
    across: Annotated[
        bool, typer.Option("--across", help="Let play run from left to right, not downwards.")
    ] = False,
    bite: Annotated[
        str | None, typer.Option(metavar="I,J", help="Mark this bite, with --view board.")
    ] = None,
    blank: BlankOption = False,
    crop: CropOption = False,
    poison: PoisonOption = POISON,
    first: FromOption = FIRST,
    form: FormOption = None,
) -> None:
    """Draw the states that play can reach, or one board."""
    from perfectplay.draw import board_svg, export, states_dot, states_svg

    convention = Convention(poison.value, first)
    start = read_argument(position, form, convention).position
    if view is View.board:
        marked = None if bite is None else notation.parse_bite(bite, start, start, convention)
        export.save(
            board_svg(start, None if blank else marked, convention=convention), output, crop=crop
        )
        note(f"Wrote {output}: {notation.describe(start, convention)}.")
        return
    if bite is not None:
        raise InputError("--bite marks a bite on one board, so it needs --view board.")
    kind = export.check_target(output, (*export.PICTURES, "dot"))
    graph = state_graph(start, view.value)
    if kind == "dot":
        write_bytes(
            output, states_dot(graph, across=across, blank=blank, convention=convention).encode()
        )
    else:
        export.save(
            states_svg(graph, across=across, blank=blank, convention=convention), output, crop=crop
        )
    size = f"{counted(len(graph.states), 'state')} and {counted(len(graph.actions), 'bite')}"
    name = notation.describe(start, convention)
    note(f"Wrote {output}: the {view} view of {name}, with {size}.")
