"""A move of a variant, and how it is written: `left 2` in full, and `L2` in a line."""

import re
from typing import Literal, NamedTuple

from perfectplay.coins.rules import Rules
from perfectplay.errors import IllegalMoveError, InputError, quoted
from perfectplay.prose import counted

_FROM_AN_END = re.compile(r"(\d{1,9})? ?(l|left|r|right)? ?(\d{1,9})?")
_FROM_THE_RING = re.compile(r"(?:p|places?)? ?(\d{1,9})(?: ?(?:[-\u2013]|\.\.|to) ?(\d{1,9}))?")


class Take(NamedTuple):
    """A move, as the methods see it."""

    side: Literal["left", "right", "ring"]
    size: int
    """The number of coins."""
    place: int = 0
    """In a ring, where the first of them lies, counted from 0."""


def write(take: Take, rules: Rules, count: int) -> str:
    """Write a move in full, in a game of `count` coins."""
    if take.side != "ring":
        return take.side if rules.take == 1 else f"{take.side} {take.size}"
    last = (take.place + take.size - 1) % count
    return f"places {take.place + 1}-{last + 1}" if take.size > 1 else f"place {last + 1}"


def write_line(moves: list[str], rules: Rules) -> str:
    """Write `moves`, each given in full, as a line. Only bare letters need no spaces between."""
    short = {move: move[0].upper() + move.partition(" ")[2] for move in set(moves)}
    return (" " if rules.circle or rules.take != 1 else "").join(map(short.__getitem__, moves))


def how_to_write(rules: Rules, ring: bool) -> str:
    """Say how to write a move, as words that can follow "type". `ring` is for one that opens it."""
    if ring:
        return "a place, such as 2" + ", or a run of places, such as 2-3" * (rules.take != 1)
    if rules.ends == "left":
        return "l for the left coin" if rules.take == 1 else "the number of coins to take"
    if rules.take == 1:
        return "l for the left coin or r for the right"
    return "l or r for the end and then the number of coins, such as l 2"


def read(text: str, rules: Rules, left: int, ring: bool) -> Take:
    """Return the move in `text`, where `left` coins remain in a `ring` or a row, or raise."""
    words = " ".join(text.lower().split())
    take = _from_the_ring(words, left) if ring else _from_an_end(words, rules)
    if take is None:
        raise InputError(f"{quoted(text)} is not a move: type {how_to_write(rules, ring)}.")
    if take.side == "right" and rules.ends == "left":
        raise IllegalMoveError("Coins go only from the left.")
    most = rules.most(left)
    if not 1 <= take.size <= most:
        allowed = f"{'from 1 to ' * (most > 1)}{counted(most, 'coin')}"
        raise IllegalMoveError(f"A move here takes {allowed}, not {take.size:,}.")
    return take


def _from_an_end(words: str, rules: Rules) -> Take | None:
    """Read an end with a number before or after it. Either may be left out where it is clear."""
    found = _FROM_AN_END.fullmatch(words)
    if not words or not found or (found[1] and found[3]):
        return None
    if not found[2] and rules.ends != "left":
        return None
    return Take("right" if "r" in words else "left", int(found[1] or found[3] or 1))


def _from_the_ring(words: str, count: int) -> Take | None:
    """Read a place in a ring of `count` coins, or a run that may go on past the last place."""
    found = _FROM_THE_RING.fullmatch(words)
    if not found:
        return None
    first, last = int(found[1]), int(found[2] or found[1])
    if not (1 <= first <= count and 1 <= last <= count):
        raise IllegalMoveError(f"The places of this circle run from 1 to {count:,}.")
    size = (last - first) % count + 1
    return Take("ring", size, first - 1 if size < count else 0)
