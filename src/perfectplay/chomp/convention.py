"""Where the poison is drawn, and the number that rows and columns are counted from.

Only what people read and write follows a convention. Inside the library, `Position.rows` and a
`Bite` always count from the poison, and from 0.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

from perfectplay.errors import InputError

CORNERS = ("top-left", "bottom-left")

_OPPOSITES = {"top": "bottom", "bottom": "top", "below": "above", "above": "below"}

Row = TypeVar("Row")


@dataclass(frozen=True)
class Convention:
    """How boards and bites are written. Rows and columns count from the poison in each."""

    poison: str = "top-left"
    """One of CORNERS. Row lengths are listed from the top either way."""
    first: int = 0
    """The number of the poison's row and column: 0 or 1."""

    def __post_init__(self) -> None:
        """Refuse any other corner or number."""
        if self.poison not in CORNERS:
            raise InputError(f"The poison must be at the {' or the '.join(CORNERS)}.")
        if self.first not in (0, 1):
            raise InputError("Rows and columns must be counted from 0 or from 1.")

    @property
    def is_upside_down(self) -> bool:
        """Whether the poison's row is drawn last."""
        return self.poison == "bottom-left"

    def turned(self) -> "Convention":
        """Return the convention with the poison in the other corner."""
        return Convention(CORNERS[not self.is_upside_down], self.first)

    def in_order(self, rows: Sequence[Row]) -> Sequence[Row]:
        """Turn rows that start at the poison into rows that start at the top, or back."""
        return rows[::-1] if self.is_upside_down else rows

    def level(self, row: int, height: int) -> int:
        """Return how many of a board's `height` rows are drawn above `row`."""
        return height - 1 - row if self.is_upside_down else row

    def numbers(self, bite: tuple[int, int]) -> list[int]:
        """Return the two numbers that a bite is written with."""
        return [bite[0] + self.first, bite[1] + self.first]

    def bite(self, row: int, col: int) -> tuple[int, int]:
        """Return the bite that is written with these numbers."""
        return row - self.first, col - self.first

    def worded(self, text: str) -> str:
        """Return sentences about a board with the poison at the top, as they apply to this one."""
        if not self.is_upside_down:
            return text
        return re.sub(rf"\b(?:{'|'.join(_OPPOSITES)})\b", lambda word: _OPPOSITES[word[0]], text)

    @property
    def legend(self) -> str:
        """The sentence that says how bites are written."""
        start = " at the poison" * self.is_upside_down
        return f"Bites are (row,col), counted from {self.first}{start}."


STANDARD = Convention()
