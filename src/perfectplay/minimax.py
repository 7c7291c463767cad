"""The plain solver of any small game: minimax with a memo, and a stack in place of recursion."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, TypeAlias, TypeVar

from perfectplay.errors import InputError, TooLargeError

if TYPE_CHECKING:
    from decimal import Decimal
    from fractions import Fraction

    from perfectplay.game import State

Move = TypeVar("Move")
Value: TypeAlias = "int | float | Decimal | Fraction"
"""What play is worth to one player: 1, 0 or -1 for a win, a draw or a loss, or else the margin."""

MAX_POSITIONS = 1_000_000


@dataclass(frozen=True)
class Solution(Generic[Move]):
    """A solved position of any game."""

    value: Value
    """For the player to move, when both play perfectly."""
    best_moves: tuple[Move, ...]
    """Every move that gets `value`. A position that is simply lost has none."""

    @property
    def mover_wins(self) -> bool:
        """Whether the player to move wins, or ends ahead."""
        return self.value > 0

    def to_dict(self) -> dict[str, object]:
        """Return the value and the best moves by name."""
        return {"value": self.value, "best_moves": list(self.best_moves)}


def negated(value: Value) -> Value:
    """Return `value` as the other player sees it. A Decimal's own `-` would round it."""
    return value.copy_negate() if hasattr(value, "copy_negate") else -value


def is_scored(state: "State[Any]") -> bool:
    """Whether `state` is of a game that is played for points."""
    return hasattr(state, "margin")


def outcome_of(end: "State[Any]") -> Value:
    """Return what a finished game is worth to the player whose turn it would be.

    That is its `margin` or its `outcome`. With neither, whoever cannot move has lost.
    """
    worth = getattr(end, "margin" if is_scored(end) else "outcome", -1)
    return worth() if callable(worth) else worth


def best_of(values: list[tuple[Move, Value]], scored: bool) -> tuple[Move, ...]:
    """Return the moves with the largest of `values`, or none if the game is lost whatever."""
    best = max((value for _, value in values), default=-1)
    return tuple(move for move, value in values if value == best and (scored or best >= 0))


class Minimax:
    """Keeps the value of every position that it has visited."""

    def __init__(self, limit: int = MAX_POSITIONS) -> None:
        """Start with nothing known, and refuse to visit more than `limit` positions."""
        self.limit = limit
        self.known: dict[Any, Value] = {}

    def value(self, start: "State[Any]") -> Value:
        """Return the value of `start` to its mover, adding what play can reach to `known`."""
        try:
            hash(start)
        except TypeError:
            raise InputError("A position must be hashable, as a frozen dataclass is.") from None
        # Each position on the way down from `start`, with those that its moves leave.
        opened: dict[Any, list[Any]] = {}
        waiting = [(start, False)]
        while waiting:
            state, replies_known = waiting.pop()
            if replies_known:
                replies = [self.known[left] for left in opened.pop(state)]
                self.known[state] = negated(min(replies)) if replies else outcome_of(state)
            elif state in opened:
                raise InputError("A position can come back in this game, so play need never end.")
            elif state not in self.known:
                if len(self.known) + len(opened) >= self.limit:
                    raise TooLargeError(
                        f"This game has more than {self.limit:,} positions, which is the limit."
                    )
                opened[state] = [] if state.is_over else list(map(state.after, state.moves()))
                waiting += [(state, True), *((left, False) for left in opened[state])]
        return self.known[start]

    def solve(self, state: "State[Move]") -> Solution[Move]:
        """Return the value and the best moves of `state`."""
        value, moves = self.value(state), () if state.is_over else state.moves()
        values = [(move, negated(self.known[state.after(move)])) for move in moves]
        return Solution(value, best_of(values, is_scored(state)))


def solve(state: "State[Move]", *, limit: int = MAX_POSITIONS) -> Solution[Move]:
    """Solve a position of any game by trying every move, refusing past `limit` positions."""
    return Minimax(limit).solve(state)
