"""The boards and the tables of answers that go between the sentences of an explanation."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate, zip_longest
from typing import NamedTuple

from perfectplay.chomp.convention import Convention
from perfectplay.chomp.notation import (
    WINNING_MARK,
    describe,
    fits_a_screen,
    format_bite,
    format_board,
)
from perfectplay.chomp.plain.oracle import Oracle
from perfectplay.chomp.position import Bite, Position
from perfectplay.progress import Progress
from perfectplay.prose import Block, Figure, aligned, columns, in_bands

SHOWN_ANSWERS = 12
SCREEN_WIDTH = 80
_GAP = 5


class Answer(NamedTuple):
    """A bite of a lost position, a bite that wins against it, and what the two of them leave."""

    reply: Bite
    answer: Bite
    left: Position


def answer_to(reply: Bite, lost: Position, oracle: Oracle) -> Answer:
    """Return a winning answer to the bite `reply` of the position `lost`."""
    won = lost.after(reply)
    answer = oracle.winning_bites(won)[0]
    return Answer(reply, answer, won.after(answer))


def _spread(position: Position) -> list[Bite]:
    """Pick evenly among the safe bites of `position`, without listing what may be millions."""
    starts = list(accumulate(position.rows, initial=0))
    last = position.squares - 2
    squares = [1 + step * last // (SHOWN_ANSWERS - 1) for step in range(SHOWN_ANSWERS)]
    return [(row := bisect_right(starts, square) - 1, square - starts[row]) for square in squares]


def answers_to(lost: Position, oracle: Oracle, every: bool, progress: Progress) -> list[Answer]:
    """Answer every bite of the position `lost`, or without `every` a few from all over it."""
    replies = lost.moves() if every or lost.squares - 1 <= SHOWN_ANSWERS else _spread(lost)
    answers = []
    for done, reply in enumerate(replies, start=1):
        answers.append(answer_to(reply, lost, oracle))
        progress(done / len(replies))
    return answers


def answer_table(answers: Sequence[Answer], heading: str, convention: Convention) -> Block:
    """Tabulate `answers`, with `heading` over the bites that are answered."""
    rows = [
        [
            format_bite(reply, convention),
            format_bite(answer, convention),
            "the poison" if left.is_over else describe(left, convention),
        ]
        for reply, answer, left in answers
    ]
    return columns([[heading, "answer", "which leaves"], *rows])


class _Picture(NamedTuple):
    """A board under a caption, with some winning bites marked."""

    caption: str
    position: Position
    convention: Convention
    wins: Sequence[Bite] = ()

    def lines(self) -> list[str]:
        """Return the picture as lines of text."""
        return [self.caption, *format_board(self.position, self.wins, self.convention).splitlines()]


def _side_by_side(band: Sequence[_Picture]) -> Block:
    """Set pictures in a row."""
    text = aligned(zip_longest(*map(_Picture.lines, band), fillvalue=""), _GAP)
    shown = [
        {"caption": caption, "rows": board.rows, "wins": wins} for caption, board, _, wins in band
    ]
    return Figure(text, boards=shown)


def boards(
    start: Position, bites: Sequence[Bite], wins: Sequence[Bite], convention: Convention
) -> list[Block]:
    """Draw `start`, with `wins` marked, and beside it the board after each of `bites` in turn.

    Boards that are too large for a screen are left out.
    """
    if not fits_a_screen(start):
        return []
    pictures = [_Picture("now", start, convention, wins)]
    for bite in bites:
        left = pictures[-1].position.after(bite)
        pictures.append(_Picture(f"after {format_bite(bite, convention)}", left, convention))
    bands = in_bands(pictures, lambda each: max(map(len, each.lines())) + _GAP, SCREEN_WIDTH + _GAP)
    marks = f", and {WINNING_MARK} a winning bite" * bool(wins)
    key = f"* is the poison{marks}. {convention.legend}"
    return [*map(_side_by_side, bands), Figure(key, False, key={"marked": bool(wins)})]
