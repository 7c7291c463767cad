"""Looking back over a game of Chomp for the bites that threw a win away."""

from collections.abc import Iterable
from typing import NamedTuple

from perfectplay.chomp.explainer.sentences import reason
from perfectplay.chomp.notation import format_bite
from perfectplay.chomp.plain.oracle import Oracle
from perfectplay.chomp.position import Bite, Position


class Mistake(NamedTuple):
    """A losing bite that was made in a won position."""

    move: int
    """Its number, counting both players' moves from 1."""
    played: Bite
    better: Bite
    text: str


def mistakes(start: Position, bites: Iterable[Bite], oracle: Oracle) -> list[Mistake]:
    """List the mistakes among `bites`, played in turn from `start`, which `oracle` covers."""
    found = []
    position = start
    for number, bite in enumerate(bites, start=1):
        left = position.after(bite)
        if not oracle.is_lost(position) and not oracle.is_lost(left):
            better = oracle.winning_bites(position)[0]
            text = (
                f"{format_bite(bite)} threw the win away, and {format_bite(better)} would have "
                f"kept it. {reason(position, better)}"
            )
            found.append(Mistake(number, bite, better, text))
        position = left
    return found


def winner(end: Position, moves: int) -> int | None:
    """Return the seat that has won at `end`, after that many `moves`; None while play goes on."""
    if not end.is_over:
        return None
    # The player to move has either been left the poison, or has just seen the other eat it.
    return (moves + len(end.rows)) % 2
