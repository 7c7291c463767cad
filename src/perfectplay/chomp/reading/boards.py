"""From a grid of symbols to a position: which is the poison, which chocolate, and which eaten."""

from collections import Counter
from typing import NamedTuple

from perfectplay.chomp.convention import Convention
from perfectplay.chomp.notation import WINNING_MARK, describe, format_bite
from perfectplay.chomp.position import Bite, Position
from perfectplay.chomp.reading.drawings import GAP
from perfectplay.errors import InputError

_BOXES = "□⬜░"
_EATEN = frozenset(GAP + "0.-_·•" + _BOXES)
_POISONS = frozenset("*Pp!@☠💀")


class Board(NamedTuple):
    """A position, and how a drawing was found to show it."""

    position: Position
    convention: Convention
    eaten: str
    """The symbols that stood for eaten squares."""

    def summary(self, asked: Convention) -> str:
        """Say what was read, in the convention that was `asked` for."""
        parts = [f"a board of {describe(self.position, asked)}"]
        if self.eaten:
            parts.append(f"with {' and '.join(map(repr, self.eaten))} for an eaten square")
        if self.convention != asked:
            corner = self.convention.poison.replace("-", " ")
            parts.append(f"whose poison can only be at the {corner}")
        return ", ".join(parts)


def board_of(grid: list[str], convention: Convention) -> Board:
    """Read `grid` with the poison where `convention` has it, unless it can only be elsewhere."""
    grid = _with_light_chocolate(grid)
    counts = Counter("".join(grid))
    marked = [each for each in (convention, convention.turned()) if _is_marked(grid, each, counts)]
    known = [each for each in marked if each.in_order(grid)[0][0] in _POISONS]
    faults = []
    for each in known[:1] or marked or (convention, convention.turned()):
        try:
            return _read(list(each.in_order(grid)), each, counts, bool(marked))
        except InputError as fault:
            faults.append(fault)
    raise faults[0]


def _with_light_chocolate(grid: list[str]) -> list[str]:
    """Return `grid` with other chocolate, if it is drawn in a symbol that is mostly for eaten.

    That is so where nothing else is drawn but a poison, and the symbol is a box, or the rows differ
    in length. A full rectangle of dots or 0s is still eaten.
    """
    counts = Counter("".join(row.strip() for row in grid))
    light = [symbol for symbol in counts if symbol in _EATEN]
    if len(light) != 1 or counts.total() - counts[light[0]] > 1 or light[0] in GAP + "0":
        return grid
    if light[0] not in _BOXES and len(set(map(len, grid))) == 1:
        return grid
    return [row.replace(light[0], "\N{FULL BLOCK}") for row in grid]


def _is_marked(grid: list[str], convention: Convention, counts: Counter[str]) -> bool:
    """Say whether the corner of `convention` has a symbol that no other square has."""
    corner = convention.in_order(grid)[0][:1] or GAP
    return counts[corner] == 1 and corner not in _EATEN and corner != WINNING_MARK


def _read(rows: list[str], convention: Convention, counts: Counter[str], marked: bool) -> Board:
    """Read `rows`, which start at the poison, or raise an error that names a square."""
    corner = rows[0][:1] or GAP
    if corner in _EATEN:
        shown = f", as {corner!r} shows" * (corner != GAP)
        raise _unreachable((0, 0), f"is the poison's place, but is eaten{shown}", convention)
    kinds = [s for s, _ in counts.most_common() if s not in _EATEN and not (marked and s == corner)]
    for symbol in kinds:
        if symbol in _POISONS and counts[symbol] == 1:
            cause = "is marked as the poison, which must be at the top left or the bottom left"
            raise _unreachable(_find(rows, symbol), cause, convention)
    eaten = _EATEN | _other_eaten(rows, [s for s in kinds if s != WINNING_MARK], counts, convention)
    gaps = str.maketrans(dict.fromkeys(eaten, GAP))
    lengths: list[int] = []
    for index, row in enumerate(rows):
        left = row.translate(gaps).rstrip(GAP)
        if (hole := left.find(GAP)) >= 0:
            after = len(left) - len(left[hole:].lstrip(GAP))
            raise _orphan((index, after), (index, hole), convention)
        if lengths and len(left) > lengths[-1]:
            raise _orphan((index, lengths[-1]), (index - 1, lengths[-1]), convention)
        lengths.append(len(left))
    return Board(Position(lengths), convention, "".join(sorted(eaten & set(counts) - {GAP})))


def _other_eaten(
    rows: list[str], kinds: list[str], counts: Counter[str], convention: Convention
) -> set[str]:
    """Return which of two `kinds` of square, such as X and O, is eaten: the one farther out."""
    allowed = 1 if any(counts[symbol] for symbol in _EATEN - {GAP}) else 2
    if len(kinds) > allowed:
        odd = _find(rows, kinds[-1])
        raise _unreachable(
            odd, f"is {kinds[-1]!r}, which is neither chocolate nor eaten", convention
        )
    if len(kinds) < 2:
        return set()
    # Each square that is farthest from the poison is eaten, if any is.
    last = rows[-1] if len(rows[-1]) == max(map(len, rows)) else rows[0]
    if last[-1] not in kinds:
        raise _unreachable(_find(rows, kinds[-1]), "may be chocolate or eaten", convention)
    return {last[-1]}


def _find(rows: list[str], symbol: str) -> Bite:
    """Return the first square that has `symbol`."""
    return next((index, row.index(symbol)) for index, row in enumerate(rows) if symbol in row)


def _orphan(square: Bite, gone: Bite, convention: Convention) -> InputError:
    """Return the error for a `square` that any bite which ate `gone` would have eaten too."""
    return _unreachable(
        square, f"is left though {format_bite(gone, convention)} is eaten", convention
    )


def _unreachable(square: Bite, fault: str, convention: Convention) -> InputError:
    """Return the error for a board that has this `fault` at `square`."""
    start = ", counted from the bottom," * convention.is_upside_down
    name = format_bite(square, convention)
    return InputError(f"No game can reach this board: the square {name}{start} {fault}.")
