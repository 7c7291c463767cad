"""The names that users give to elements, and how moves are spelled with them."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence

from perfectplay.errors import IllegalMoveError, InputError, TooLargeError, quoted
from perfectplay.files import INVISIBLE

MAX_NAME = 200
QUOTED = r'"(?:[^"]|"")*"'


def tidy(name: str) -> str:
    """Return `name` without the differences that cannot be seen or typed."""
    return " ".join(unicodedata.normalize("NFC", name).translate(INVISIBLE).split())


def names_of(things: Iterable[object]) -> dict[object, str]:
    """Name each of `things` as `str` does, refusing names that could not be told apart or shown."""
    named: dict[str, object] = {}
    for thing in things:
        name = tidy(str(thing))
        if not name or any(unicodedata.category(each) in ("Cc", "Cs", "Cn") for each in name):
            raise InputError(f"{quoted(str(thing))} cannot be a name, as it cannot be shown.")
        if len(name) > MAX_NAME:
            raise TooLargeError(f"{quoted(name)} is past the {MAX_NAME} characters of a name.")
        if named.setdefault(name, thing) != thing:
            raise InputError(f"Two different elements are both written {quoted(name)}.")
    return {thing: name for name, thing in named.items()}


def natural(name: str) -> tuple[list[str | int], str]:
    """Return a key that sorts v2 before v10."""
    parts = re.split(r"([0-9]+)", name)
    return [int(part) if at % 2 else part.casefold() for at, part in enumerate(parts)], name


def in_quotes(name: str) -> str:
    """Put double quotes round `name`, doubling any in it, as CSV does."""
    return '"' + name.replace('"', '""') + '"'


def unquoted(word: str) -> str:
    """Undo `in_quotes`, and leave any other word as it is."""
    return word[1:-1].replace('""', '"') if re.fullmatch(QUOTED, word) else word


def as_word(name: str) -> str:
    """Write `name` so that it stands as one word in the text of a position."""
    return name if re.fullmatch(r"\w+", name) and name != "after" else in_quotes(name)


class Spellings:
    """How moves are written, where each is a name or a pair of names.

    A pair is `a-b`, either way round. Where that could also mean something else, as when a vertex
    is called `a-b`, all who would share it are written with quotes: `"a"-"b"` and `"a-b"`.
    """

    def __init__(self, moves: Sequence[tuple[str, ...]]) -> None:
        """Work out the spellings of `moves`, which are known from here on by their numbers."""
        self._moves = moves
        self._exact = {way: at for at, move in enumerate(moves) for way in (move, move[::-1])}
        self._plain: dict[str, set[int]] = defaultdict(set)
        for way, at in self._exact.items():
            self._plain["-".join(way)].add(at)

    def has_name(self, name: str) -> bool:
        """Whether a move has just this one name."""
        return (name,) in self._exact

    def write(self, at: int) -> str:
        """Write the move with this number."""
        move = self._moves[at]
        plain = "-".join(move)
        if '"' not in plain and len(self._plain[plain]) == 1:
            return plain
        return "-".join(map(in_quotes, move))

    def read(self, text: str, what: str) -> int:
        """Return the number of the move that `text` means, or say that there is no such `what`."""
        text = tidy(text)
        part = rf'({QUOTED}|[^"]+?)'
        parts = re.fullmatch(rf"{part}(?: ?- ?{part})?", text) if '"' in text else None
        if parts and (move := tuple(map(unquoted, filter(None, parts.groups())))) in self._exact:
            return self._exact[move]
        ends = tuple(re.split(" - " if " - " in text else r" ?[-–,] ?| ", text))
        found = self._plain.get(text) or ({self._exact[ends]} if ends in self._exact else set())
        if not found:
            raise IllegalMoveError(f"There is no {what} {quoted(text)}.")
        if len(found) > 1:
            choices = " or ".join(map(self.write, sorted(found)))
            raise InputError(f"{quoted(text)} is unclear: write {choices}, with the quotes.")
        return min(found)
