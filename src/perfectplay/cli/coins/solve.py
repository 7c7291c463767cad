"""The `perfectplay coins` commands."""

import re
from enum import StrEnum
from pathlib import Path
from random import Random
from typing import Annotated

import typer

from perfectplay.cli.coins import text as coins_text
from perfectplay.cli.coins.options import (
    ColumnOption,
    CommaOption,
    CountLineOption,
    FileOption,
    Source,
    ValuesArgument,
    WrappedOption,
)
from perfectplay.cli.coins.play import CoinsView, ask_for_row
from perfectplay.cli.common.explaining import print_blocks
from perfectplay.cli.common.match import Quit, TerminalGame
from perfectplay.cli.common.options import (
    MINUS_IS_A_SIGN,
    ComputerFirstOption,
    Format,
    FormatOption,
    JsonOption,
    NoHintOption,
    SeedOption,
)
from perfectplay.cli.common.output import note, progress_bar
from perfectplay.coins import Row, Table, solve, to_json
from perfectplay.coins.explainer import explain
from perfectplay.coins.players import player
from perfectplay.coins.units import part_of
from perfectplay.errors import InputError, quoted
from perfectplay.prose import counted

app = typer.Typer(name="coins", help="Coins in a row: take from either end.", no_args_is_help=True)


class Method(StrEnum):
    """The two ways to solve a row."""

    linear = "linear"
    quadratic = "quadratic"


class Opponent(StrEnum):
    """Who the second player is."""

    perfect = "perfect"
    greedy = "greedy"


class Level(StrEnum):
    """How well the computer plays."""

    easy = "easy"
    medium = "medium"
    perfect = "perfect"
    greedy = "greedy"


@app.command("solve", context_settings=MINUS_IS_A_SIGN)
def solve_command(
    values: ValuesArgument = None,
    method: Annotated[Method, typer.Option(help="How to solve it.")] = Method.linear,
    line: Annotated[bool, typer.Option("--line", help="Add a whole game.")] = False,
    against: Annotated[Opponent, typer.Option(help="The second player.")] = Opponent.perfect,
    each_line: Annotated[bool, typer.Option("--each-line", help="Solve a row a line.")] = False,
    as_json: JsonOption = False,
    file: FileOption = None,
    column: ColumnOption = None,
    count_line: CountLineOption = None,
    comma: CommaOption = None,
    wrapped: WrappedOption = False,
) -> None:
    """Give both totals, who wins, and every best first move."""
    source = Source(values, file, column, count_line, comma, wrapped)
    readings = source.read_each_line() if each_line else [source.read()]
    with progress_bar("Solving") as progress:
        solutions = [
            solve(
                reading.row,
                method=method,
                against=against,
                line=line,
                progress=part_of(progress, index, len(readings)),
            )
            for index, reading in enumerate(readings)
        ]
    for reading, solution in zip(readings, solutions, strict=True):
        if as_json:
            print(to_json(solution.to_dict() | reading.to_dict()))
        elif each_line:
            print(coins_text.solution_summary(reading.row, solution))
        else:
            for text in coins_text.solution_lines(reading.row, solution, against == "greedy"):
                print(text)


def _parse_cell(text: str) -> tuple[int, int]:
    """Read the I,J of `--cell`."""
    found = re.fullmatch(r"[Vv]?\(?\s*(-?\d{1,9})\s*[,; ]\s*(-?\d{1,9})\s*\)?", text.strip())
    if not found:
        raise InputError(f"{quoted(text)} is not a cell: write it as I,J, such as 1,4.")
    return int(found[1]), int(found[2])


@app.command("table", context_settings=MINUS_IS_A_SIGN)
def table_command(
    values: ValuesArgument = None,
    form: FormatOption = Format.text,
    cell: Annotated[
        str | None, typer.Option(metavar="I,J", help="Show how one cell is worked out.")
    ] = None,
    file: FileOption = None,
    column: ColumnOption = None,
    count_line: CountLineOption = None,
    comma: CommaOption = None,
    wrapped: WrappedOption = False,
) -> None:
    """Print the quadratic method's table V, with a perfect game."""
    if cell is not None and form not in (Format.text, Format.json):
        raise InputError(f"--cell is written as text or json, not as {form}.")
    place = None if cell is None else _parse_cell(cell)
    reading = Source(values, file, column, count_line, comma, wrapped).read()
    table = Table(reading.row)
    if form is Format.json:
        worked = {"cell": table.cell(*place).to_dict()} if place else {}
        print(to_json(table.to_dict() | worked | reading.to_dict()))
    elif place:
        print(coins_text.cell_text(table, table.cell(*place)))
    else:
        print(coins_text.table_text(table, form))


@app.command("play", context_settings=MINUS_IS_A_SIGN)
def play_command(
    values: ValuesArgument = None,
    random: Annotated[int | None, typer.Option(metavar="N", help="Play N random coins.")] = None,
    level: Annotated[Level, typer.Option(help="How the computer plays.")] = Level.perfect,
    computer_first: ComputerFirstOption = False,
    no_hint: NoHintOption = False,
    seed: SeedOption = None,
    file: FileOption = None,
    column: ColumnOption = None,
    count_line: CountLineOption = None,
    comma: CommaOption = None,
    wrapped: WrappedOption = False,
) -> None:
    """Play against the computer. Type l or r, or hint, undo or quit."""
    source, rng = Source(values, file, column, count_line, comma, wrapped), Random(seed)
    given = bool(values) or file is not None
    if file == "-":
        raise InputError("Your moves are read from stdin, so the coins must come from elsewhere.")
    if random is not None and given:
        raise InputError("Give the coins or --random N, not both.")
    try:
        if random is not None:
            row = Row.random(random, rng)
        else:
            row = source.read().row if given else ask_for_row(source, rng)
    except Quit:
        return
    TerminalGame(row, CoinsView(), computer_first).play(player(level, rng), not no_hint)


@app.command("explain", context_settings=MINUS_IS_A_SIGN)
def explain_command(
    values: ValuesArgument = None,
    every: Annotated[bool, typer.Option("--all", help="Give every move of a long game.")] = False,
    as_json: JsonOption = False,
    file: FileOption = None,
    column: ColumnOption = None,
    count_line: CountLineOption = None,
    comma: CommaOption = None,
    wrapped: WrappedOption = False,
) -> None:
    """Show the perfect game, and where simpler strategies go wrong."""
    reading = Source(values, file, column, count_line, comma, wrapped).read()
    explanation = explain(reading.row, all_moves=every)
    if as_json:
        print(to_json(explanation.to_dict() | reading.to_dict()))
    else:
        print_blocks(explanation.blocks)


@app.command("draw", context_settings=MINUS_IS_A_SIGN)
def draw_command(
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="A .svg, .pdf or .png file.")
    ],
    values: ValuesArgument = None,
    cell: Annotated[
        str | None,
        typer.Option(metavar="I,J", help="Draw the arrows from this cell. By default, 1,n."),
    ] = None,
    file: FileOption = None,
    column: ColumnOption = None,
    count_line: CountLineOption = None,
    comma: CommaOption = None,
    wrapped: WrappedOption = False,
) -> None:
    """Draw the table V, the perfect game and one cell's sources."""
    from perfectplay import draw

    draw.export.check_target(output)
    place = None if cell is None else _parse_cell(cell)
    row = Source(values, file, column, count_line, comma, wrapped).read().row
    draw.coins.check_row_size(len(row))
    draw.save(draw.table_svg(Table(row), place), output)
    note(f"Wrote {output}: the table V of {counted(len(row), 'coin')}.")
