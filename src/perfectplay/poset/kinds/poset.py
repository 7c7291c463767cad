"""What every kind of poset must say of itself."""

import operator
import re
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable
from typing import Any, Generic, TypeVar

from perfectplay.errors import InputError, TooLargeError, quoted
from perfectplay.tables.lines import clean

Element = TypeVar("Element", bound=Hashable)

MAX_ELEMENTS = 10_000
MAX_DIGITS = 24


class Poset(ABC, Generic[Element]):
    """A whole poset, less its poison if it has one.

    It lists nothing until it is asked, so a huge one can be played on until little is left.
    """

    text: str
    """As `notation.parse_position` reads it. Two posets with the same text are the same."""
    title: str
    """A name for it within a sentence, such as "the 3x3x3 box"."""
    size: int
    """The number of elements."""
    noun = "element"
    rule = "A move takes an element and all above it, and whoever cannot move loses."
    how_to_move = "Type the name of an element"
    poison: str | None = None
    """The name of a least element that nobody may take, and that is not counted as one."""

    @abstractmethod
    def lowest(self) -> Iterable[Element]:
        """Yield the elements that have none under them."""

    @abstractmethod
    def steps_up(self, element: Element) -> Iterable[Element]:
        """Yield some elements above `element`, so that steps lead to all that are."""

    @abstractmethod
    def takes(self, move: Element, other: Element) -> bool:
        """Whether `other` is `move` or lies above it."""

    @abstractmethod
    def name(self, element: Element) -> str:
        """Write an element as `read` reads it."""

    @abstractmethod
    def read(self, text: str) -> Element:
        """Return the element that `text` names, or raise InputError."""

    def spelled(self, move: object) -> str:
        """Return the text of a move that a program gave, perhaps as a number or as its parts."""
        if isinstance(move, Iterable) and not isinstance(move, str):
            return ",".join(map(str, move))
        return str(move)

    def key(self, element: Element) -> Any:
        """Return what elements are sorted by, which puts each before all that lie above it."""
        return element

    def __eq__(self, other: object) -> bool:
        """Compare by `text`."""
        return isinstance(other, Poset) and self.text == other.text

    def __hash__(self) -> int:
        """Hash by `text`."""
        return hash(self.text)


def numbers_in(text: str, marks: str = ",;") -> list[int] | None:
    """Return the whole numbers that spaces or `marks` part in `text`; None if it has anything else.

    Quotes or brackets may stand round them.
    """
    bare = clean(text).strip().lstrip("\"'([{").rstrip("\"')]}").strip()
    words = re.split(rf" ?[{marks}] ?| ", " ".join(bare.split()))
    if not all(re.fullmatch(r"[+-]?\d+", word) for word in words):
        return None
    if max(map(len, words)) > MAX_DIGITS:
        raise TooLargeError(
            f"A number can have at most {MAX_DIGITS} digits, and {quoted(text)} has more."
        )
    return list(map(int, words))


def counting_number(given: int | str, what: str) -> int:
    """Return `given`, which may be text, if it is a whole number from 1 up. `what` names it."""
    try:
        [number] = (numbers_in(given) or []) if isinstance(given, str) else [operator.index(given)]
    except TooLargeError:
        raise
    except (TypeError, ValueError):
        raise InputError(f"{what} must be a whole number, not {quoted(str(given))}.") from None
    if abs(number) >= 10**MAX_DIGITS:
        raise TooLargeError(f"{what} can have at most {MAX_DIGITS} digits.")
    if number < 1:
        raise InputError(f"{what} must be at least 1, not {number}.")
    return number
