"""The explanation of one position."""

from dataclasses import dataclass
from typing import Any

from perfectplay.chomp.convention import STANDARD, Convention
from perfectplay.chomp.position import Bite, Position
from perfectplay.prose import Block, as_html, as_text


@dataclass(frozen=True)
class Explanation:
    """The reason why the player to move wins or loses `position`."""

    position: Position
    strategy: str
    """One of "single-line", "two-rows", "l-shape", "square" and "search"."""
    mover_wins: bool
    bite: Bite | None
    """A winning bite; None where the position is lost or the bite is not known."""
    blocks: tuple[Block, ...]
    abridged: bool = False
    """Whether `all_replies` would list more answers than this does."""
    notes: tuple[str, ...] = ()
    """Sentences on where the answer is from."""
    convention: Convention = STANDARD
    """How the text and `to_dict` write bites."""

    @property
    def text(self) -> str:
        """The whole explanation, with each paragraph on one line."""
        return as_text(self.blocks)

    def _repr_html_(self) -> str:
        """Show the explanation in a notebook."""
        return as_html(self.blocks)

    def to_json(self) -> dict[str, Any]:
        """Return what `to_dict` does."""
        return self.to_dict()

    def to_dict(self) -> dict[str, Any]:
        """Return the object that `chomp explain --json` prints."""
        return {
            "rows": list(self.position.rows),
            "strategy": self.strategy,
            "mover_wins": self.mover_wins,
            "bite": self.convention.numbers(self.bite) if self.bite else None,
            "text": self.text,
        } | ({"notes": list(self.notes)} if self.notes else {})
