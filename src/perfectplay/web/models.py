"""What the parameters and the answers of every game's routes have in common.

The shapes of answers serve only the OpenAPI description. Answers are written by the library and
never pass through them, which would round large numbers.
"""

from typing import Any, Generic, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field

Move = TypeVar("Move")
Seat = Literal[0, 1]
Pair = tuple[int, int]


class Query(BaseModel):
    """The base of all. A mistyped name is refused, since ignoring it would change the answer."""

    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)


class ExplainQuery(Query):
    """The options of any game's explanation."""

    all: bool = False
    """Leave nothing out of a long explanation."""
    blocks: bool = False
    """Add the explanation in parts, with the data of its boards and tables."""


class Schema(BaseModel):
    """The base of all."""

    model_config = ConfigDict(use_attribute_docstrings=True)


class Remedy(Schema):
    """A parameter that would settle a refusal."""

    option: str
    effect: str
    """What it does, in words."""
    value: str | bool | int | None
    """Null where the value is the user's choice."""


class Advice(Schema):
    """A sentence apart from its remedies, for a client that offers those in its own way."""

    message: str
    remedies: list[Remedy]


class Refusal(Schema):
    """Why there is no answer."""

    error: str
    """One sentence, fit to show to a user."""
    remedies: list[Remedy] = Field(default_factory=list)
    """Absent where there are none."""
    message: str = ""
    """The sentence without its remedies; present where they are."""


class Progress(Schema):
    """A solve that is still running. Ask again for the answer."""

    progress: float
    """The fraction done."""


class Noted(Schema):
    """An answer that may carry notes."""

    notes: list[str] = Field(default_factory=list)
    """How the input was read, or why something is left out. Absent where there are none."""
    advice: list[Advice] = Field(default_factory=list)
    """The same notes in parts. Only a game, and a table with its steps, have them."""


class Explained(Schema):
    """An explanation. `blocks` and `abridged` come with blocks=true."""

    text: str
    blocks: list[dict[str, Any]] = Field(default_factory=list)
    """Each has its `text`, and a figure has one more field, such as `table` or `boards`."""
    abridged: bool = False
    """Whether all=true would give more."""


class Mistake(Schema, Generic[Move]):
    """A move that was worse than another."""

    move: int
    """Its number, counting both players' moves from 1."""
    played: Move
    better: Move
    text: str


class Game(Schema, Generic[Move]):
    """What the games have in common. Seat 0 moves first, and seat 1 second."""

    played: list[Move]
    seat: Seat
    """Whose turn it is."""
    over: bool
    winner: Seat | None
    """Null before the end, and for a tie."""
    reply: Move | None
    """The computer's next move; null without `level`, and at the end."""
    review: list[Mistake[Move]] | None
    """Null before the end."""
