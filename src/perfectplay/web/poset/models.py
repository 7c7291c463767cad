"""The parameters of the routes under /api/poset, and the shapes of their answers."""

import re
from collections.abc import Iterator
from typing import Literal
from urllib.parse import unquote

from perfectplay import poset
from perfectplay.errors import InputError
from perfectplay.game import levels
from perfectplay.poset.notation import parse_position
from perfectplay.web.models import Explained, ExplainQuery, Game, Noted, Query, Schema

_KIND = re.compile(r"(box|divisors|subsets|graph|order)\b|\d+ ?[x×✕✖*]", re.IGNORECASE)


class PosetQuery(Query):
    """A start, and the moves played from it."""

    position: str
    """Such as `divisors 720`, `box 3x3x3`, `subsets 4`, `graph a-b b-c` or `order a<b a<c`.

    After a line with just `graph` or `order` may come the lines of a file.
    """
    header: bool | None = None
    """Whether the first of those lines is a header or a line of counts."""
    played: str = ""
    """The moves so far, with spaces between them. Within one, a space is %20 and % is %25."""

    def start(self) -> poset.Position:
        """Return the position before any move."""
        kind, _, lines = self.position.strip().partition("\n")
        read = {"graph": poset.read_graph, "order": poset.read_order}.get(
            kind.strip().rstrip(":").lower()
        )
        if read and lines:
            return read(f"{lines}\n", header=self.header)
        if lines and not _KIND.match(kind):
            raise InputError(
                "This list could be a graph or an order: "
                "put a line with just 'graph' or 'order' above it."
            )
        return parse_position(self.position)

    def moves(self) -> Iterator[str]:
        """Yield the moves so far."""
        return map(unquote, self.played.split())


class PosetExplainQuery(ExplainQuery, PosetQuery):
    """The options of `poset explain`."""


class PosetGameQuery(PosetQuery):
    """A game in progress."""

    level: Literal[levels(poset.Game)] | None = None  # type: ignore[valid-type]
    """The level at which the computer should reply."""


class Answer(Schema):
    """A move of the loser, and one that wins against it."""

    reply: str
    answer: str


class PosetExplanation(Explained, Noted):
    """As `poset explain --json` prints it."""

    mover_wins: bool
    move: str | None
    answers: list[Answer]


class Piece(Schema):
    """An element in a diagram."""

    name: str
    box: tuple[float, float, float, float]
    """Its left, top, width and height."""
    is_edge: bool


class Line(Schema):
    """A line in a diagram."""

    needs: list[str]
    """The elements without which it is gone."""
    path: str
    """As in SVG."""


class Diagram(Schema):
    """A Hasse diagram or a graph. Lengths are in units of the size of the letters."""

    size: tuple[float, float]
    pieces: list[Piece]
    lines: list[Line]


class Picture(Schema):
    """The start of a game, laid out as either `layers` or a `diagram`."""

    poison: str | None
    just_above: dict[str, list[str]]
    """The elements that lie just above each."""
    layers: list[list[list[str]]] | None
    """The cells of a box, by layer, row and column."""
    diagram: Diagram | None


class PosetGame(Game[str], Noted):
    """A game on a poset."""

    start: str
    title: str
    rule: str
    picture: Picture
    left: list[str]
    """The moves that can be made."""
    winning_moves: list[str]
