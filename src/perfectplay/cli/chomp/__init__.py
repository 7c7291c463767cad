"""The `perfectplay chomp` commands."""

import typer

from perfectplay.cli.chomp import (
    boxes,
    draw,
    explain,
    families,
    hunt,
    mark,
    play,
    plot,
    solve,
    tablebases,
)
from perfectplay.cli.common.options import MINUS_IS_A_SIGN

app = typer.Typer(name="chomp", help="Chomp, the poisoned chocolate bar.", no_args_is_help=True)
_command = app.command(context_settings=MINUS_IS_A_SIGN)

_command(solve.solve)
_command(play.play)
_command(explain.explain)
_command(draw.draw)
_command(mark.exercises)
_command(mark.mark)
_command(boxes.table)
_command(boxes.count)
_command(boxes.grundy)
_command(boxes.losing)
_command(families.families)
_command(tablebases.build)
_command(tablebases.info)
_command(tablebases.verify)
_command(tablebases.plan)
_command(hunt.hunt)
app.add_typer(plot.app)
