"""The `perfectplay coins` commands."""

import typer

from perfectplay.cli.coins import draw, explain, mark, play, solve, table
from perfectplay.cli.coins.rules import rule_options
from perfectplay.cli.common.exercises import exercises_command
from perfectplay.cli.common.options import MINUS_IS_A_SIGN

app = typer.Typer(name="coins", help="Coins in a row: take from either end.", no_args_is_help=True)
_command = app.command(context_settings=MINUS_IS_A_SIGN)

_command(solve.solve)
_command(table.table)
_command(play.play)
_command(explain.explain)
_command(draw.draw)
_command(exercises_command("coins", "total, move and table", rule_options))
_command(mark.mark)
