"""The `perfectplay poset` commands."""

import typer

from perfectplay.cli.common.sharing import with_groups
from perfectplay.cli.poset import commands
from perfectplay.cli.poset.options import read_poset, solving_options
from perfectplay.cli.poset.play import play

app = typer.Typer(
    name="poset", help="Chomp on boxes, divisors, subsets, graphs and orders.", no_args_is_help=True
)

for _command in (commands.solve, play, commands.explain, commands.draw):
    app.command()(with_groups(_command, settings=solving_options, position=read_poset))
