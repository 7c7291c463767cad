"""The proofs in words. The terminal, the page and the report all print these same sentences."""

from typing import NamedTuple

from perfectplay.chomp.convention import STANDARD, Convention
from perfectplay.chomp.notation import format_bite
from perfectplay.chomp.plain.proofs import L_SHAPE, SINGLE_LINE, TWO_ROWS, Proof
from perfectplay.chomp.position import Position


class Argument(NamedTuple):
    """A theorem about a family of positions."""

    family: str
    """A word or two that name the family."""
    claim: str
    proof: str


class Lines(NamedTuple):
    """The words for two lines of squares, which are rows or, in the mirror image, columns."""

    both: str
    first: str
    """The line that holds the poison."""
    second: str


ROWS = Lines("rows", "top row", "bottom row")
COLUMNS = Lines("columns", "left column", "right column")

LINE_ARGUMENT = Argument(
    "single line",
    "In a single line, the player to move wins unless only the poison is left.",
    "The bite next to the poison eats every other square, and the opponent must eat the poison.",
)

L_ARGUMENT = Argument(
    "L shape",
    "In an L, the player to move wins exactly when the legs differ in length.",
    "A safe bite shortens one leg and leaves the other alone, so it always makes equal legs "
    "unequal. When the legs differ, one bite cuts the longer to the length of the shorter. So "
    "whoever leaves equal legs can leave equal legs again after every reply, by copying it on "
    "the other leg. The legs keep shrinking, so in the end the opponent is left with the poison. "
    "Hence equal legs are lost for the player who faces them, and unequal legs are won.",
)


def _square_argument(convention: Convention) -> Argument:
    """Return the theorem on squares, which is the only one that names a bite."""
    return Argument(
        "square",
        f"On a square bar larger than 1x1, the bite {format_bite((1, 1), convention)} wins.",
        "That bite eats everything but the top row and the left column. In a square these are "
        "equally long, so the opponent is left with an L whose legs are equal, and that is lost.",
    )


SQUARE_ARGUMENT = _square_argument(STANDARD)

STEALING_ARGUMENT = Argument(
    "bar",
    "The first player wins every bar but 1x1.",
    "Consider the bite that eats only the bottom right square, which is not the poison. If it "
    "wins, we are done. If it does not, the second player has a winning reply to it. But every "
    "bite of a whole bar eats the bottom right square as well, so the first player can open with "
    "that reply instead. This leaves the very same lost position, now with the second player to "
    "move. Either way, the first player has a winning bite.",
)


def two_lines_argument(lines: Lines) -> Argument:
    """Return the theorem on two rows, or on two columns, in the words of `lines`."""
    both, first, second = lines
    return Argument(
        f"two {both}",
        f"With two {both}, the player to move loses exactly when the {first} is one square "
        f"longer than the {second}.",
        "Call that shape a step; the lone poison is the smallest step. Every safe bite spoils a "
        f"step: a bite in the {first} leaves two equal {both}, and a bite in the {second} leaves "
        f"the {first} longer by two or more. One bite mends either fault: if the {both} are "
        f"equal, eat the last square of the {second}, and otherwise cut the {first} to one more "
        f"than the {second}. So whoever leaves a step can leave a step again after every reply. "
        "The steps keep shrinking, so in the end the opponent is left with the poison. Hence a "
        "step is lost for the player who faces it, and every other shape is won.",
    )


def lines_of(position: Position) -> Lines:
    """Return the words for a position that has two rows, or else two columns."""
    return ROWS if position.height <= 2 else COLUMNS


def argument_for(proof: Proof, position: Position, convention: Convention = STANDARD) -> Argument:
    """Return the words of `proof`, turned the way that `position` lies."""
    if proof is TWO_ROWS:
        return two_lines_argument(lines_of(position))
    return {SINGLE_LINE: LINE_ARGUMENT, L_SHAPE: L_ARGUMENT}.get(
        proof, _square_argument(convention)
    )
