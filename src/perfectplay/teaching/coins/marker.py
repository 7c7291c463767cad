"""The part of coins in a row in marking."""

from collections.abc import Iterable

from perfectplay.advice import Advice, Remedy
from perfectplay.coins.tabulation import Table
from perfectplay.errors import InputError
from perfectplay.teaching.coins.values import mark_values
from perfectplay.teaching.marks import Marks


class Marker:
    """Marks the first player's totals."""

    def __init__(self, coins: Iterable[object] | None = None) -> None:
        """Keep the row of `coins` that a table is about."""
        self._coins = coins

    def mark_table(self, data: str | bytes, sheet: str | None) -> Marks:
        """Mark each cell of a table V."""
        if self._coins is None:
            cause = "A table V can be marked only against its row"
            raise InputError(Advice(cause, Remedy("coins", "gives the row")))
        return mark_values(Table(self._coins), data, sheet)
