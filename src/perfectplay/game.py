"""What both games share: the protocol of a position, players, and the match loop."""

from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import Any, Generic, Protocol, Self, TypeVar

from perfectplay.errors import InputError

__all__ = ["Match", "Player", "State"]

Move = TypeVar("Move")


class State(Protocol[Move]):
    """An immutable position of a game in which two players take turns."""

    @property
    def is_over(self) -> bool:
        """Whether play has ended."""

    def moves(self) -> Sequence[Move]:
        """Return the moves that a computer player chooses from."""

    def after(self, move: Move) -> Self:
        """Return the position that `move` leaves, or raise IllegalMoveError."""


AnyState = TypeVar("AnyState", bound=State[Any])

Player = Callable[[AnyState], Move]
"""A player is a plain function from a position to a move."""

# How often each level plays the perfect move. Its other moves are random.
ACCURACY = {"easy": 0.0, "medium": 0.7, "perfect": 1.0}


def player_at_level(
    level: str, perfect: Player[AnyState, Move], rng: Random
) -> Player[AnyState, Move]:
    """Return a player who mixes the moves of `perfect` with random ones drawn from `rng`."""
    if level not in ACCURACY:
        raise InputError(f"The level must be one of {', '.join(ACCURACY)}.")

    def choose(state: AnyState) -> Move:
        """Pick one move, and advance `rng`."""
        if rng.random() < ACCURACY[level]:
            return perfect(state)
        moves: Sequence[Move] = state.moves()
        return rng.choice(moves)

    return choose


class Match(Generic[AnyState, Move]):
    """One game in progress. Seat 0 moves first and seat 1 second."""

    def __init__(self, start: AnyState) -> None:
        """Begin a game at `start`."""
        self.states = [start]
        self.moves: list[Move] = []

    @property
    def state(self) -> AnyState:
        """The present position."""
        return self.states[-1]

    @property
    def seat(self) -> int:
        """Whose turn it is."""
        return len(self.moves) % 2

    def play(self, move: Move) -> None:
        """Add `move` to the game. An illegal move raises and changes nothing."""
        self.states.append(self.state.after(move))
        self.moves.append(move)

    def undo(self, seat: int) -> bool:
        """Take back the last move of `seat` and any reply; return False where it has made none."""
        turns = range(seat, len(self.moves), 2)
        if turns:
            del self.moves[turns[-1] :], self.states[turns[-1] + 1 :]
        return bool(turns)

    def run(self, *players: Player[AnyState, Move]) -> Iterator[tuple[int, Move]]:
        """Let two players move in turn until the end, yielding each seat and move once played."""
        while not self.state.is_over:
            seat = self.seat
            move = players[seat](self.state)
            self.play(move)
            yield seat, move
