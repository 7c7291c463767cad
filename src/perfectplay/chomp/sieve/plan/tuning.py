"""The sizes that the sieve is tuned by. None of them changes an answer."""

from typing import NamedTuple

from perfectplay.chomp.sieve.plan.costs import LEAST_SHARED_BLOCK


class Tuning(NamedTuple):
    """Sizes that suit a real processor. Smaller ones send small shapes through all the code."""

    leaf_bits: int = 512
    """The most positions of a block that is solved in registers; at most one vector."""
    least_task: int = 1 << 23
    """Positions; about two milliseconds. Less is not worth handing to a thread."""
    least_stored_task: int = 1 << 27
    """Positions. A part file is not worth making for less."""
    least_stride: int = LEAST_SHARED_BLOCK // 2
    """Positions between two hand-overs of the narrow method; about a millisecond."""
    least_prefault: int = 1 << 20
    """Words of new memory. Less is not worth a thread."""
    most_listed: int = 1 << 16
    """The bases of a wave that are listed at a time."""
    positions_a_loss: int = 48
    """With `spare_losses`, a high guess at how many positions of a block lose."""
    spare_losses: int = 1 << 16

    @classmethod
    def smallest(cls, leaf_bits: int) -> "Tuning":
        """Return leaves of `leaf_bits`, with every other size that depends on them at its least."""
        return cls(leaf_bits, 1, 1, 1, 1, positions_a_loss=1 << 62, spare_losses=1)


TUNED = Tuning()
