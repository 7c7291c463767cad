"""The `perfectplay coins` commands."""

import typer

from perfectplay.cli.coins import draw, explain, mark, play, solve, table
from perfectplay.cli.coins.options import Source
from perfectplay.cli.coins.rules import read_rules, rule_options
from perfectplay.cli.common.exercises import exercises_command
from perfectplay.cli.common.options import MINUS_IS_A_SIGN
from perfectplay.cli.common.sharing import with_groups

app = typer.Typer(name="coins", help="Coins in a row: take from either end.", no_args_is_help=True)
_command = app.command(context_settings=MINUS_IS_A_SIGN)

for _work in (solve.solve, table.table, play.play, explain.explain, draw.draw):
    _command(with_groups(_work, rules=read_rules, source=Source))
_command(exercises_command("coins", "total, move and table", rule_options))
_command(mark.mark)
