"""Coins in a row as a `Game`, and the review of a game of it."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, ClassVar

from perfectplay import game
from perfectplay.coins.exact import Number, difference, format_number
from perfectplay.coins.players import greedy
from perfectplay.coins.reading import read_row
from perfectplay.coins.row import Row, Side, as_row, parse_side
from perfectplay.coins.solver import final_totals, solve


class CoinsGame(game.Game[Row, Side]):
    """Coins in a row from one row. A value is the margin at the end, with what is taken already."""

    scored = True
    strategies: ClassVar[Mapping[str, Callable[[Any], Any]]] = {"greedy": greedy}

    def __init__(self, start: Iterable[object]) -> None:
        """Begin at `start`, which is a row, a list or text."""
        self.start = as_row(start)

    def read_position(self, text: str) -> Row:
        """Read a row of coins, with nothing taken yet."""
        return read_row(text).row

    def write_position(self, state: Row) -> str:
        """Write every coin that is left, with spaces between them."""
        return " ".join(map(format_number, state))

    def read_move(self, state: Row, text: str) -> Side:
        """Read `l`, `left`, `r` or `right`, in either case."""
        side = parse_side(text)
        state.end(side)  # Refuses a move once no coin is left.
        return side

    def write_move(self, move: Side) -> str:
        """Write an end as `left` or `right`."""
        return str(move)

    def value(self, state: Row, move: Side) -> Number:
        """Return by how much the player who takes the end `move` ends ahead."""
        return difference(*self._totals(state, move))

    def best_moves(self, state: Row) -> tuple[Side, ...]:
        """Return the ends that lead to the largest total, left before right."""
        return () if state.is_over else solve(state).best

    def compare(self, state: Row, played: Side, better: Side) -> str:
        """Say what taking the end `played` cost, beside the end `better`."""
        harm, cure = game.cost_in_words(self.value(state, better), self.value(state, played))
        sides = played, better
        coin, other = (f"{format_number(state.end(side))} on the {side}" for side in sides)
        got, best = (" to ".join(map(format_number, self._totals(state, side))) for side in sides)
        return f"The {coin} {harm}: it leads to {got}. The {other} {cure}: it leads to {best}."

    def _totals(self, state: Row, move: Side) -> tuple[Number, Number]:
        """Return the final totals of the player who takes the end `move`, and of the other."""
        totals = final_totals(state)[self.read_move(state, move)]
        return totals[state.seat], totals[1 - state.seat]


def review(start: Iterable[object], moves: Iterable[str]) -> list[game.Mistake[Side]]:
    """List the moves, played in turn from `start`, that cost something. "RLLL" is four moves."""
    letters = "".join(moves.split()) if isinstance(moves, str) else moves
    return game.review(CoinsGame(start), letters)
