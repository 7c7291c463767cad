"""The proved strategies as players. None of them searches, so each plays a board of any size."""

from dataclasses import dataclass

from perfectplay.chomp.notation import describe, playable
from perfectplay.chomp.plain.proofs import L_SHAPE, SINGLE_LINE, SQUARE, TWO_ROWS, Proof, proof_for
from perfectplay.chomp.position import POISON, Bite, Position, PositionLike, corners
from perfectplay.errors import InputError

# The families that a game passes through when it starts in each one and follows its strategy.
_STAGES = {
    SINGLE_LINE: (SINGLE_LINE,),
    TWO_ROWS: (TWO_ROWS, SINGLE_LINE),
    L_SHAPE: (L_SHAPE, SINGLE_LINE),
    SQUARE: (SQUARE, L_SHAPE, SINGLE_LINE),
}


@dataclass(frozen=True)
class Strategy:
    """A player who knows one proof, and with it wins every won game that starts in its family."""

    _proof: Proof

    @property
    def name(self) -> str:
        """One of "single-line", "two-rows", "l-shape" and "square"."""
        return self._proof.name

    def __call__(self, position: PositionLike) -> Bite:
        """Choose the winning bite. In a lost position, eat one square and hope for a mistake."""
        position = position if isinstance(position, Position) else playable(position)
        if position.is_over:
            return POISON
        for stage in _STAGES[self._proof]:
            if stage.fits(position):
                return (stage.winning_bites(position) or corners(position))[0]
        raise InputError(f"The {self.name} strategy does not cover {describe(position)}.")


def strategy_for(position: PositionLike) -> Strategy | None:
    """Return the first proved strategy that fits `position` or its mirror image, if any does."""
    proof = proof_for(playable(position))
    return Strategy(proof) if proof else None
