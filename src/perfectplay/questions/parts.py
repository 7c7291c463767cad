"""What questions and their solutions are made of, whether on paper or in a browser."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias


@dataclass(frozen=True)
class Drawing:
    """A picture, which is never mirrored."""

    svg: str
    text: str
    """What it shows, for whoever cannot see it."""
    zoom: float = 1.0


@dataclass(frozen=True)
class Blank:
    """A place for an answer."""

    right: tuple[str, ...]
    """The spellings that a form should accept. A solution shows the first."""
    choices: tuple[str, ...] = ()
    """All that there is to choose from, unless the answer is free."""
    numeric: bool = False


@dataclass(frozen=True)
class Grid:
    """A table that runs from left to right. Its first row and column are headings."""

    rows: Sequence[Sequence["Part"]]


@dataclass(frozen=True)
class Cards:
    """Small stacks of parts, side by side on as many lines as they need."""

    stacks: Sequence[Sequence["Part"]]


Part: TypeAlias = str | Drawing | Blank | Grid | Cards
Form: TypeAlias = Blank | Grid | Cards
"""What a student fills in."""


def leaves(part: Part) -> Iterator[str | Drawing | Blank]:
    """Yield the text, the drawings and the blanks of `part`, in the order of reading."""
    if isinstance(part, Grid | Cards):
        for group in part.rows if isinstance(part, Grid) else part.stacks:
            for inner in group:
                yield from leaves(inner)
    else:
        yield part
