"""The answer for one position."""

from dataclasses import dataclass, field
from typing import Any

from perfectplay.chomp.convention import STANDARD, Convention
from perfectplay.chomp.position import Bite, Position


@dataclass(frozen=True, slots=True)
class Move:
    """A safe bite. `wins` is for the player who bites; the rest is for the position left."""

    bite: Bite
    wins: bool
    remoteness: int | None
    grundy: int | None


@dataclass(frozen=True)
class Solution:
    """A solved position. `remoteness`, `grundy` and `moves` are None unless asked for."""

    position: Position
    winning_bites: tuple[Bite, ...]
    remoteness: int | None = None
    grundy: int | None = None
    moves: tuple[Move, ...] | None = None
    notes: tuple[str, ...] = field(default=(), compare=False, repr=False)
    """Sentences on where the answer is from, and on any value that is left out."""

    @property
    def mover_wins(self) -> bool:
        """Whether the player to move wins."""
        return bool(self.winning_bites)

    @property
    def best_moves(self) -> tuple[Bite, ...]:
        """The winning bites, by the name that every game has for them."""
        return self.winning_bites

    def _repr_svg_(self) -> str:
        """Draw the board and its winning bites in a notebook."""
        from perfectplay.draw.chomp.board import solved_svg

        return solved_svg(self.position, self.winning_bites)

    def to_json(self) -> dict[str, Any]:
        """Return what `to_dict` does."""
        return self.to_dict()

    def to_dict(self, convention: Convention = STANDARD) -> dict[str, Any]:
        """Return the object that `chomp solve --json` prints. "rows" starts at the poison."""
        answer: dict[str, Any] = {
            "rows": list(self.position.rows),
            "mover_wins": self.mover_wins,
            "winning_bites": [convention.numbers(bite) for bite in self.winning_bites],
        }
        if self.moves is not None:
            moves = [
                {
                    "bite": convention.numbers(m.bite),
                    "wins": m.wins,
                    "remoteness": m.remoteness,
                    "grundy": m.grundy,
                }
                for m in self.moves
            ]
            answer |= {"remoteness": self.remoteness, "grundy": self.grundy, "moves": moves}
        return answer | {"notes": list(self.notes)} if self.notes else answer
