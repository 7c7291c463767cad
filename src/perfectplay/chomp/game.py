"""Chomp as a `Game`, and the functions that play and review it with no set-up."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, Unpack

from perfectplay import game
from perfectplay.chomp import notation
from perfectplay.chomp.convention import STANDARD, Convention
from perfectplay.chomp.explainer.reasons import reason
from perfectplay.chomp.plain.oracle import Oracle
from perfectplay.chomp.players import PerfectPlayer
from perfectplay.chomp.position import Bite, Position, PositionLike
from perfectplay.chomp.reading.reader import read_position
from perfectplay.chomp.settings import Settings, check
from perfectplay.chomp.solver.choose import oracle_for
from perfectplay.errors import require_order


class ChompGame(game.Game[Position, Bite]):
    """Chomp from one position. It is solved once, when the first value is asked for."""

    def __init__(
        self,
        start: PositionLike,
        *,
        oracle: Oracle | None = None,
        convention: Convention = STANDARD,
        **settings: Unpack[Settings],
    ) -> None:
        """Begin at `start`. With an `oracle` that covers it, nothing is solved again.

        Positions and bites are read and written by `convention`.
        """
        check(settings)
        self.convention = convention
        self.start = notation.playable(start, convention)
        self._given, self._settings = oracle, settings

    @cached_property
    def _player(self) -> PerfectPlayer:
        """The player that holds the solved game."""
        return PerfectPlayer(self._given or oracle_for(self.start, **self._settings))

    def read_position(self, text: str) -> Position:
        """Read a bar such as `4x7`, row lengths such as `8,8,4`, or a drawn board."""
        return read_position(text, convention=self.convention).position

    def write_position(self, state: Position) -> str:
        """Write a bar as `4x7`, and any other position as its row lengths."""
        rows = ",".join(map(str, self.convention.in_order(state.rows)))
        return f"{state.height}x{state.width}" if state.is_bar else rows

    def read_move(self, state: Position, text: str) -> Bite:
        """Read `i j`, `i,j` or `(i,j)` as a bite, which may be the poison."""
        return notation.parse_bite(text, state, self.start, self.convention)

    def write_move(self, move: Bite) -> str:
        """Write a bite as `row,col`."""
        require_order(move, "the row and the column of a bite")
        return ",".join(map(str, self.convention.numbers(move)))

    def value(self, state: Position, move: Bite) -> int:
        """Return 1 for a bite that wins, and -1 for one that loses."""
        return 1 if self._player.oracle.is_lost(state.after(move)) else -1

    def best_moves(self, state: Position) -> tuple[Bite, ...]:
        """Return the winning bites, sorted."""
        return () if state.is_over else self._player.oracle.winning_bites(state)

    def perfect(self, state: Position) -> Bite:
        """Choose the fastest win or the longest loss, where those are in reach."""
        return self._player(state)

    def compare(self, state: Position, played: Bite, better: Bite) -> str:
        """Say that the bite `played` lost, and why `better` wins."""
        harm, cure = game.cost_in_words(1, -1)
        lost, won = (notation.format_bite(bite, self.convention) for bite in (played, better))
        return f"{lost} {harm}, and {won} {cure}. {reason(state, better, self.convention)}"


def perfect(position: PositionLike, **settings: Unpack[Settings]) -> Bite:
    """Choose a bite that never throws a win away. Each call solves what is left."""
    chomp = ChompGame(position, **settings)
    return chomp.perfect(chomp.start)


def review(
    start: PositionLike, moves: Iterable[Any], **settings: Unpack[Settings]
) -> list[game.Mistake[Bite]]:
    """List the bites among `moves`, played in turn from `start`, that threw a win away."""
    return game.review(ChompGame(start, **settings), moves)
