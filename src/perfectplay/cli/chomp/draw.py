"""`chomp draw`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from perfectplay.chomp import notation
from perfectplay.chomp.graph import state_graph
from perfectplay.cli.chomp.options import PositionArgument
from perfectplay.cli.common.options import joined
from perfectplay.cli.common.output import note
from perfectplay.files import write_bytes
from perfectplay.prose import counted


class View(StrEnum):
    """How much of a state-action space to draw."""

    full = "full"
    strategy = "strategy"
    pruned = "pruned"


def draw(
    output: Annotated[
        Path,
        typer.Option("--output", "-o", metavar="FILE", help="A .svg, .pdf, .png or .dot file."),
    ],
    position: PositionArgument = None,
    view: Annotated[
        View,
        typer.Option(help="All of it; the winning bite and every reply; or as far as a proof."),
    ] = View.full,
    across: Annotated[
        bool, typer.Option("--across", help="Let play run from left to right, not downwards.")
    ] = False,
) -> None:
    """Draw the states that play can reach, and the bites between them."""
    from perfectplay.draw import export, states_dot, states_svg

    start = notation.parse_position(joined(position))
    form = export.check_target(output, (*export.PICTURES, "dot"))
    graph = state_graph(start, view.value)
    if form == "dot":
        write_bytes(output, states_dot(graph, across=across).encode())
    else:
        export.save(states_svg(graph, across=across), output)
    size = f"{counted(len(graph.states), 'state')} and {counted(len(graph.actions), 'bite')}"
    note(f"Wrote {output}: the {view} view of {notation.describe(start)}, with {size}.")
