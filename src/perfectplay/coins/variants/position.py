"""A position of a variant, which carries its rules."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

from perfectplay.coins.row import Move, Row, as_row, units_of
from perfectplay.coins.rules import USUAL, Rules
from perfectplay.coins.units import as_ints
from perfectplay.coins.variants import moves
from perfectplay.coins.variants.layout import Arc, Layout
from perfectplay.coins.variants.moves import Take
from perfectplay.errors import IllegalMoveError, InputError


@dataclass(frozen=True, init=False, eq=False, repr=False, slots=True)
class Position(Row):
    """A row or a ring under other rules than the usual. A greedy player has just one legal move."""

    layout: Layout
    arc: Arc

    def __init__(self, coins: Iterable[object], rules: Rules = USUAL) -> None:
        """Lay out `coins` for a new game under `rules`."""
        units, places = units_of(coins)
        if not len(units):
            raise InputError("The row has no coins.")
        layout = Layout(list(as_ints(units)), rules)
        self._stand(layout, layout.whole, places, (0, 0))

    def _stand(self, layout: Layout, arc: Arc, places: int, taken: tuple[int, int]) -> Self:
        """Set the fields of a position that is being made, and return it."""
        object.__setattr__(self, "layout", layout)
        object.__setattr__(self, "arc", arc)
        return self._fill(layout.coins, places, range(arc.start, arc.start + arc.length), taken)

    @property
    def rules(self) -> Rules:
        """The rules of the game that this is a position of."""
        return self.layout.rules

    @property
    def seat(self) -> int:
        """Whose turn it is."""
        return self.arc.seat

    @property
    def is_ring(self) -> bool:
        """Whether the coins still lie in a ring."""
        return self.layout.is_ring(self.arc)

    def afresh(self) -> Row:
        """Return the coins that are left as a new game, whose first player is the one to move."""
        styles = self.rules.first, self.rules.against
        first, against = styles[self.seat], styles[1 - self.seat]
        rules = replace(self.rules, circle=self.is_ring, first=first, against=against)
        return Row(self) if rules == USUAL else Position(self, rules)

    def moves(self) -> Sequence[Move]:
        """Return the legal moves. All of a row can be taken from either side."""
        return tuple(map(self.write, self.layout.takes(self.arc)))

    def write(self, take: Take) -> Move:
        """Write a move of this game in full."""
        return moves.write(take, self.rules, self.layout.count)

    def take(self, move: str) -> Take:
        """Return the legal move that is written as `move`, or raise InputError."""
        if self.is_over:
            raise IllegalMoveError("The game is over: no coin is left to take.")
        take = moves.read(str(move), self.rules, len(self), self.is_ring)
        if self.layout.greedy[self.seat] and take != (due := self.layout.greedy_take(self.arc)):
            player = ("first", "second")[self.seat]
            raise IllegalMoveError(
                f"The {player} player is greedy, so the move is {self.write(due)}."
            )
        return take

    def read_move(self, text: str) -> Move:
        """Return the legal move that `text` means, as `moves` writes it, or raise InputError."""
        return self.write(self.take(text))

    def places(self, move: str) -> list[int]:
        """Return where in the start the coins of `move` lie, counted from 0, in the order taken."""
        side, size, place = self.take(move)
        span = self._span[::-1][:size] if side == "right" else range(size)
        offset = 0 if side == "right" else self.arc.start + place
        return [(offset + at) % self.layout.count for at in span]

    def after(self, move: str) -> Self:
        """Return the position once the player to move has made `move`."""
        rest, taken = self.layout.rest(self.arc, self.take(move)), list(self._taken)
        taken[self.seat] += self.layout.total(self.arc) - self.layout.total(rest)
        blank = object.__new__(type(self))
        return blank._stand(self.layout, rest, self._places, (taken[0], taken[1]))

    def _key(self) -> tuple[object, ...]:
        """Return all that tells one position from another."""
        return *Row._key(self), self.rules, self.is_ring


def under(coins: Iterable[object], rules: Rules) -> Row:
    """Return `coins` as a position under `rules`. One that has rules of its own keeps them."""
    row = as_row(coins)
    if rules in (USUAL, row.rules):
        return row
    if row.rules != USUAL:
        raise InputError("This position has other rules of its own: give its coins as a list.")
    return Position(row, rules)
