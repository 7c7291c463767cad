"""The parameters of the routes under /api/chomp, and the shapes of their answers."""

from typing import Literal

from pydantic import Field

from perfectplay import chomp
from perfectplay.chomp.convention import Convention
from perfectplay.chomp.position import Bite, Position
from perfectplay.chomp.reading.reader import Reading, read_position
from perfectplay.game import Match, levels, replay
from perfectplay.web import limits
from perfectplay.web.limits import at_most
from perfectplay.web.models import Explained, ExplainQuery, Game, Noted, Pair, Query, Schema


class ChompQuery(Query):
    """A position."""

    position: str
    """A bar such as 4x7, or row lengths such as 8,8,4, or a drawn board."""
    poison: Literal["top-left", "bottom-left"] = "top-left"
    """Where the poison is, in boards and row lengths."""
    first: int = Field(0, ge=0, le=1, alias="from")
    """The number of the poison's row and column, in every bite."""

    @property
    def convention(self) -> Convention:
        """How the request and its answer write boards and bites."""
        return Convention(self.poison, self.first)

    def read(self) -> Reading:
        """Return the position with its notes."""
        # Bytes that are not text all arrive as this one symbol, which would pass for chocolate.
        form = "rows" if "\N{REPLACEMENT CHARACTER}" in self.position else None
        reading = read_position(self.position, form=form, convention=self.convention)
        side = max(reading.position.height, reading.position.width)
        at_most(limits.MAX_SQUARES, side, "squares a side")
        return reading


class ChompSolveQuery(ChompQuery):
    """The options of `chomp solve`."""

    moves: bool = False
    """List every safe bite, with remoteness and Grundy values where they are in reach."""


class ChompExplainQuery(ExplainQuery, ChompQuery):
    """The options of `chomp explain`."""


class ChompLineQuery(ChompQuery):
    """A start, and the bites played from it."""

    played: str = ""
    """The bites so far, each as row,col, with spaces between them."""

    def replay(self, start: Position) -> Match[Position, Bite]:
        """Return the match so far, refusing an illegal bite. Nothing is solved."""
        at_most(limits.MAX_SQUARES, start.squares, "squares")
        return replay(chomp.Game(start, convention=self.convention), self.played.split())


class DrawingQuery(ChompLineQuery):
    """A drawing of the states around a game."""

    view: Literal["full", "pruned", "strategy"] = "full"
    """As in `chomp draw`."""
    aspect: float | None = Field(None, ge=0.5, le=3)
    """Draw it to fill a screen this many times as wide as it is high, with no legend."""


class ChompGameQuery(ChompLineQuery):
    """A game of Chomp."""

    level: Literal[levels(chomp.Game)] | None = None  # type: ignore[valid-type]
    """Ask for the computer's next bite, at this level."""


class ValuedBite(Schema):
    """A safe bite. The two values are those of the position that it leaves."""

    bite: Bite
    wins: bool
    remoteness: int | None
    grundy: int | None


class ChompSolution(Noted):
    """What `chomp solve --json` prints. `remoteness`, `grundy` and `moves` come with moves=true."""

    rows: list[int]
    mover_wins: bool
    winning_bites: list[Bite]
    remoteness: int | None = None
    grundy: int | None = None
    moves: list[ValuedBite] = Field(default_factory=list)


class ChompExplanation(Explained, Noted):
    """What `chomp explain --json` prints."""

    rows: list[int]
    strategy: str
    mover_wins: bool
    bite: Bite | None


class Notation(Schema):
    """How boards and bites are written."""

    origin: int
    """The number of the poison's row and column."""
    flipped: bool
    """Whether the poison is drawn at the bottom."""


class ChompGame(Game[Bite], Noted):
    """A game of Chomp after its bites."""

    start: list[int]
    rows: list[int]
    """The present position, from the poison's row on; empty once the poison has been eaten."""
    notation: Notation
    winning_bites: list[Bite]
    """Every other bite loses."""


class Drawing(Schema):
    """The state-action space around a game."""

    svg: str | None
    """Null while the position is too large to draw."""
    trail: list[str] = Field(default_factory=list)
    """With `aspect`: each state of the game so far, as the drawing's `data-rows` names it."""


class Bar(Schema):
    """An entry of `chomp table --format json`."""

    bar: Pair
    winning_bites: list[Bite]


class LongBox(Schema):
    """A long, narrow box that was searched."""

    box: Pair
    several: list[Bar]
    """Its bars with several winning bites: those wider than high, and in no earlier box."""


class Records(Schema):
    """Results that were computed earlier, and are shipped with the package."""

    table: list[Bar]
    long_bars: list[LongBox]
    too_large: list[Pair]
    """The bars of the table that this server would refuse to play."""
