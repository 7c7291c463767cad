"""Why one bite wins, or why none does, in a sentence."""

from perfectplay.chomp.convention import STANDARD, Convention
from perfectplay.chomp.explainer.arguments import (
    lines_of,
)
from perfectplay.chomp.notation import describe
from perfectplay.chomp.plain.proofs import L_SHAPE, TWO_ROWS, Proof, proof_for
from perfectplay.chomp.position import Bite, Position


def reason(position: Position, bite: Bite | None, convention: Convention = STANDARD) -> str:
    """Say in a sentence why `bite` wins `position`, or where it is None, why no bite does."""
    return convention.worded(upright_reason(position, bite, convention))


def upright_reason(position: Position, bite: Bite | None, convention: Convention) -> str:
    """Say the same of a board with the poison at the top."""
    if bite is None:
        shape, plan = lost_shape(position, proof_for(position), position, convention)
        return f"You face {shape}" + (f", and your opponent can {plan}." if plan else ".")
    left = position.after(bite)
    # Rows 2,1 are two rows, two columns and an L at once, and keep the name they had before.
    if proof_for(position) is TWO_ROWS:
        shape, plan = lost_shape(left, TWO_ROWS, position, convention)
    else:
        shape, plan = lost_shape(
            left, L_SHAPE if L_SHAPE.fits(left) else proof_for(left), left, convention
        )
    return f"It leaves {shape}" + (f"; from there, {plan}." if plan else ".")


def lost_shape(
    lost: Position, proof: Proof | None, lie: Position, convention: Convention
) -> tuple[str, str]:
    """Say what makes a position lost under `proof`, and how the winner goes on, if a rule says.

    The words speak of rows or of columns by the way that the position `lie` lies.
    """
    if lost.is_over:
        return "only the poison", ""
    if proof is TWO_ROWS:
        _, first, second = lines_of(lie)
        shape = f"a {first} that is one square longer than the {second}"
        return shape, "restore that shape after every bite"
    if proof is L_SHAPE:
        return "an L with equal legs", "copy each bite on the other leg"
    return (
        f"{describe(lost, convention)}, where the search finds a winning answer to every bite",
        "",
    )
