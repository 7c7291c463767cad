"""Coins in a row at the prompt."""

from dataclasses import replace
from random import Random
from typing import Annotated

import typer

from perfectplay.cli.coins.options import (
    ColumnOption,
    CommaOption,
    CountLineOption,
    FileOption,
    Source,
    SummaryRowsOption,
    ValuesArgument,
    WrappedOption,
)
from perfectplay.cli.coins.text import name_moves
from perfectplay.cli.common.match import TIE, Quit, TerminalGame, ask
from perfectplay.cli.common.options import (
    ComputerFirstOption,
    NoHintOption,
    SeedOption,
    SheetOption,
    level_option,
)
from perfectplay.cli.common.output import note
from perfectplay.coins import Game, Row, final_totals, format_number, solve
from perfectplay.coins.exact import Number
from perfectplay.coins.explainer import reason
from perfectplay.coins.row import Side
from perfectplay.errors import InputError, TooLargeError
from perfectplay.game import Match

_RANDOM_LENGTH = 10


def _score(totals: tuple[Number, Number], user_seat: int) -> str:
    """Write the totals of seats 0 and 1, the user's first."""
    user, computer = (format_number(totals[seat]) for seat in (user_seat, 1 - user_seat))
    return f"you {user}, computer {computer}"


class CoinsView:
    """How the game looks in the terminal."""

    how_to_move = "Type l for the left coin or r for the right"

    def board(self, match: Match[Row, Side], user_seat: int) -> str:
        """Draw the coins that are left, and the totals so far."""
        row = match.state
        return (
            f"Coins: {'none left' if row.is_over else row}\nTaken: {_score(row.taken, user_seat)}"
        )

    def last_move(self, match: Match[Row, Side], by_user: bool) -> str:
        """Say which coin was just taken."""
        side = match.moves[-1]
        coin = format_number(match.states[-2].end(side))
        return f"{'You take' if by_user else 'The computer takes'} the {coin} on the {side}."

    def hint(self, match: Match[Row, Side]) -> str:
        """Give every best move, the totals that perfect play then ends in, and the reason."""
        row = match.state
        best = solve(row).best
        score = _score(final_totals(row)[best[0]], row.seat)
        advice = f"Best move: {name_moves(row, best)}. Perfect play then ends: {score}."
        return f"{advice}\n{reason(row, best[0])}"

    def verdict(self, match: Match[Row, Side], user_seat: int, result: str) -> str:
        """Give the result with the totals."""
        high, low = map(format_number, sorted(match.state.taken, reverse=True))
        return f"{result}, {high} each." if result == TIE else f"{result}, {high} to {low}."


def ask_for_row(source: Source, rng: Random) -> Row:
    """Prompt until the user types a row, read with the options of `source`, or asks for any."""
    while text := ask("Coins, such as 3 10 2 1 (Enter for a random row): "):
        try:
            return replace(source, values=[text]).read().row
        except (InputError, TooLargeError) as error:
            note(error.message)
    return Row.random(_RANDOM_LENGTH, rng)


def play(
    values: ValuesArgument = None,
    random: Annotated[int | None, typer.Option(metavar="N", help="Play N random coins.")] = None,
    level: level_option(Game) = "perfect",  # type: ignore[valid-type]
    computer_first: ComputerFirstOption = False,
    no_hint: NoHintOption = False,
    seed: SeedOption = None,
    file: FileOption = None,
    column: ColumnOption = None,
    count_line: CountLineOption = None,
    comma: CommaOption = None,
    wrapped: WrappedOption = False,
    summary_rows: SummaryRowsOption = None,
    sheet: SheetOption = None,
) -> None:
    """Play against the computer. Type l or r, or hint, undo or quit."""
    source, rng = (
        Source(values, file, column, count_line, comma, wrapped, summary_rows, sheet),
        Random(seed),
    )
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
    TerminalGame(Game(row), CoinsView(), computer_first).play(level, rng, not no_hint)
