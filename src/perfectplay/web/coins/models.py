"""The parameters of the routes under /api/coins, and the shapes of their answers."""

import re
from typing import Literal

from pydantic import Field

from perfectplay import coins
from perfectplay.coins import Reading, read_row
from perfectplay.coins.row import Side, units_of
from perfectplay.errors import TooLargeError
from perfectplay.game import levels
from perfectplay.web import limits
from perfectplay.web.limits import at_most
from perfectplay.web.models import Explained, ExplainQuery, Game, Noted, Pair, Query, Schema

Comma = Literal["separator", "decimal", "thousands"]

_EXPONENT = re.compile(r"[\d.][eE]\W?0*(\d{1,4})\b")


class CoinsQuery(Query):
    """A row, and the options that settle how to read it."""

    coins: str
    """The row, in any form that the command line reads."""
    column: str | None = None
    """A table's column, by name or number."""
    count_line: bool | None = None
    """Whether the first value is the number of coins."""
    comma: Comma | None = None
    """What a comma between digits is."""
    wrapped: bool = False
    """Read all lines as one row, not as columns."""
    summary_rows: int | None = Field(None, ge=0)
    """How many rows at the end, such as totals, hold no coins."""

    def read(self, most: int, job: str) -> Reading:
        """Return the row with its notes, refusing more than the `most` coins that `job` takes."""
        digits = limits.MAX_COIN_DIGITS
        too_long = f"The server takes coins of at most {digits} digits on each side of the point."
        # A short text of large exponents would take seconds to read, only to be refused.
        if sum(map(int, _EXPONENT.findall(self.coins))) > digits * limits.MAX_COINS:
            raise TooLargeError(too_long)
        reading = read_row(
            self.coins,
            column=self.column,
            count_line=self.count_line,
            comma=self.comma,
            wrapped=self.wrapped,
            summary_rows=self.summary_rows,
        )
        at_most(most, len(reading.row), "coins", job)
        units, places = units_of(reading.row)
        if places > digits or max(map(abs, units)) >= 10 ** (digits + places):
            raise TooLargeError(too_long)
        return reading


class CoinsSolveQuery(CoinsQuery):
    """The options of `coins solve`."""

    method: Literal["linear", "quadratic"] = "linear"
    """How to solve it."""
    against: Literal["perfect", "greedy"] = "perfect"
    """The second player."""
    line: bool = False
    """Add a whole game."""


class CoinsExplainQuery(ExplainQuery, CoinsQuery):
    """The options of `coins explain`."""


class CoinsTableQuery(CoinsQuery):
    """The options of the table V."""

    steps: bool = False
    """Add how each cell is worked out, in the order of filling, and the perfect game's path."""


class CoinsGameQuery(CoinsQuery):
    """A game of coins."""

    played: str = ""
    """The moves so far, as L and R. Spaces are ignored."""
    level: Literal[levels(coins.Game)] | None = None  # type: ignore[valid-type]
    """Ask for the computer's next move, at this level."""


class NumberQuery(Query):
    """One typed number."""

    text: str = Field(max_length=4 * limits.MAX_COIN_DIGITS)
    comma: Comma | None = None
    """What a comma between digits is, where that is known."""


class RandomQuery(Query):
    """The size of a random row."""

    length: int = Field(10, ge=1, le=limits.MAX_QUADRATIC_COINS)
    """The number of coins."""


class CoinsSolution(Noted):
    """What `coins solve --json` prints. Numbers are exact, and may not fit a double."""

    first: float
    second: float
    best: list[Side]
    line: str | None = None


class Trial(Schema):
    """How a strategy does as the first player, against perfect play."""

    first: float
    second: float
    line: str
    mistake: int | None
    text: str


class CoinsExplanation(Explained, CoinsSolution):
    """What `coins explain --json` prints."""

    greedy: Trial
    odd_or_even: Trial | None


class Step(Schema):
    """One cell V(i,j), and how it is worked out."""

    i: int
    j: int
    value: float
    sources: list[Pair]
    text: str


class Coins(Noted):
    """A row."""

    coins: list[float]


class Readings(Schema):
    """What a typed number can mean."""

    readings: list[float]
    """Two where a comma leaves a doubt, and none where it is not one number."""


class CoinsTable(Coins):
    """What `coins table --format json` prints. `steps` and `path` come with steps=true."""

    table: list[list[float | None]]
    steps: list[Step] = Field(default_factory=list)
    path: list[Pair] = Field(default_factory=list)


class CoinsGame(Game[Side], Coins):
    """A game of coins after its moves. Totals are those of seats 0 and 1."""

    places: list[int]
    """For each move, the place in `coins` that it took, counted from 0."""
    taken: tuple[float, float]
    finals: dict[Side, tuple[float, float]]
    """For each legal move, the totals that perfect play then ends in."""
    best: list[Side]
    reason: str | None
    """Why the first of `best` is best."""
