"""`chomp solve`."""

import json
from typing import Annotated

import typer

from perfectplay.chomp import notation
from perfectplay.chomp.solver.positions import solve_all
from perfectplay.chomp.solver.solution import Solution
from perfectplay.chomp.values.costs import BEYOND_LIMIT, REMOTENESS_BEYOND_LIMIT
from perfectplay.cli.chomp.options import (
    JobsOption,
    MemoryOption,
    NoCacheOption,
    PositionArgument,
    TablebaseOption,
    solving,
)
from perfectplay.cli.common.grids import as_text
from perfectplay.cli.common.options import JsonOption, joined
from perfectplay.cli.common.output import with_notes
from perfectplay.errors import InputError
from perfectplay.files import decode, read_bytes


def solve(
    position: PositionArgument = None,
    file: Annotated[
        str | None, typer.Option("--file", help="Solve a position a line; - is standard input.")
    ] = None,
    moves: Annotated[
        bool, typer.Option("--moves", help="List every bite, with remoteness and Grundy value.")
    ] = False,
    as_json: JsonOption = False,
    jobs: JobsOption = None,
    memory: MemoryOption = None,
    no_cache: NoCacheOption = False,
    tablebase: TablebaseOption = None,
) -> None:
    """Say who wins, and give every winning bite."""
    text = joined(position)
    if file is None:
        positions = [notation.parse_position(text)]
    elif text:
        raise InputError("Give either a position or --file, not both.")
    else:
        positions = notation.parse_lines(decode(read_bytes(file)))
    with solving(jobs, memory, no_cache, tablebase) as settings:
        solutions = solve_all(positions, moves=moves, **settings)
    for solution in solutions:
        if as_json:
            print(json.dumps(with_notes(solution.to_dict(), solution.notes)))
        else:
            print(_in_full(solution) if file is None else _in_a_line(solution))


def _verdict(solution: Solution) -> str:
    """Name the position, and say who wins and by which bites."""
    name = notation.describe(solution.position)
    opening = f"{name[0].upper()}{name[1:]}: the player to move"
    bites = solution.winning_bites
    if not bites:
        return f"{opening} loses. There is no winning bite."
    return f"{opening} wins. Winning bite{'s' * (len(bites) > 1)}: {notation.format_bites(bites)}."


def _value(solution: Solution) -> str:
    """Give the remoteness and the Grundy value, or say why they are missing."""
    if solution.grundy is None:
        return BEYOND_LIMIT
    if solution.remoteness is None:
        return f"Grundy value {solution.grundy}. {REMOTENESS_BEYOND_LIMIT}"
    return f"Remoteness {solution.remoteness}, Grundy value {solution.grundy}."


def _known(solution: Solution) -> list[str]:
    """Name the values that the solution has."""
    values = {"remoteness": solution.remoteness, "Grundy value": solution.grundy}
    return [name for name, value in values.items() if value is not None]


def _move_rows(solution: Solution) -> list[list[str]]:
    """Return each bite's cells: the bite, its result, and any values of what it leaves."""
    return [
        [notation.format_bite(move.bite), "wins" if move.wins else "loses"]
        + [str(value) for value in (move.remoteness, move.grundy) if value is not None]
        for move in solution.moves or ()
    ]


def _in_a_line(solution: Solution) -> str:
    """Write the answer on one line."""
    if solution.moves is None:
        return _verdict(solution)
    bites = "; ".join(" ".join(cells) for cells in _move_rows(solution)) or "none"
    legend = f", with the {' and '.join(known)} left" if (known := _known(solution)) else ""
    return f"{_verdict(solution)} {_value(solution)} Safe bites{legend}: {bites}."


def _in_full(solution: Solution) -> str:
    """Write the answer with its board, and its table of bites if it has one."""
    parts = [_verdict(solution)]
    if notation.fits_a_screen(solution.position):
        parts.append(notation.format_board(solution.position, solution.winning_bites))
        marks = f", {notation.WINNING_MARK} a winning bite" * solution.mover_wins
        parts.append(f"* is the poison{marks}. Bites are (row,col), counted from 0.")
    if solution.moves is not None:
        parts.append(_value(solution))
    if rows := _move_rows(solution):
        header = ["bite", "result", *(f"{name} left" for name in _known(solution))]
        parts.append(as_text([header, *rows]))
    return "\n\n".join(parts)
