"""From a file with a pair or a name on each line to its pairs and its names.

NetworkX's own reader of edge lists drops a name that stands alone, which changes who wins.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple
from unicodedata import normalize

from perfectplay.errors import InputError, quoted
from perfectplay.poset.reading.heading import without_heading
from perfectplay.poset.reading.splitting import Cell, is_bare, is_weight, rows_of, without_comments
from perfectplay.tables import Record
from perfectplay.tables.lines import filled_lines, plain_line_ends
from perfectplay.tables.source import Source


class Layout(NamedTuple):
    """What the lines of one kind of file hold."""

    line: str
    """In words."""
    link: str
    """The pattern of a sign that may stand between two names."""
    has_weights: bool


EDGES = Layout("the two ends of an edge, or a vertex alone", "<?--?>?|[–—→]", True)
ORDER = Layout("a lower and an upper element, or one alone", "<=?|--?>|[≤→]", False)

_MISSING = re.compile("NA|NaN|nan|[Nn]/[Aa]|NULL|null|None")
_SIGN = re.compile(r"[-–—<>=≤≥←→:]+")


def read_rows(
    source: Source, layout: Layout, header: bool | None, notes: list[str]
) -> list[Record]:
    """Return a row of one name or two for each line that has any. Adds to `notes`."""
    lines = without_comments(filled_lines(plain_line_ends(source.text)), notes)
    rows, mark = rows_of(lines, source.delimiter)
    _refuse_matrix(rows)
    rows = without_heading([_without_link(row, layout) for row in rows], header, notes)
    if not rows:
        raise InputError(f"The file has no names: each line should hold {layout.line}.")
    rows = _with_lone_names_settled(_without_weights(rows, layout, notes), layout, mark, notes)
    for row in rows:
        for cell in filter(is_bare, row.cells):
            if not cell or _SIGN.fullmatch(cell) or cell[0] == "#" or cell[-1] in ":,;":
                what = f"has {quoted(cell)} for a name" if cell else "has an empty cell"
                raise InputError(f"Line {row.number} {what}, and should hold {layout.line}.")
    _note_doubtful_names(rows, notes)
    return rows


def _refuse_matrix(rows: Sequence[Record]) -> None:
    """Refuse a square of 0s and 1s, which could pass for edges with weights."""
    is_square = len(rows) > 2 and all(len(row.cells) == len(rows) for row in rows)
    if is_square and all(set(row.cells) <= {"0", "1"} for row in rows):
        raise InputError("This looks like a matrix; write a pair of names on each line instead.")


def _without_link(row: Record, layout: Layout) -> Record:
    """Return `row` less a sign between its first two names, and less a comment after them."""
    cells = row.cells
    if len(cells) > 2 and is_bare(cells[1]) and re.fullmatch(layout.link, cells[1]):
        cells = [cells[0], *cells[2:]]
    if len(cells) > 2 and is_bare(cells[2]) and cells[2].startswith("#"):
        cells = cells[:2]
    return Record(row.number, cells)


def _without_weights(rows: list[Record], layout: Layout, notes: list[str]) -> list[Record]:
    """Return `rows` less what follows their pairs, which must be weights. Adds to `notes`."""
    wide = [row for row in rows if len(row.cells) > 2]
    names = {name for row in rows for name in row.cells[:2]}
    is_even = len({len(row.cells) for row in rows if len(row.cells) > 1}) == 1
    for row in wide:
        more = row.cells[2:]
        # `1 2 3` among shorter lines may well be a vertex and its neighbours.
        are_weights = all(map(is_weight, more)) and (is_even or not names.intersection(more))
        if not (layout.has_weights and are_weights):
            raise InputError(
                f"Line {row.number} has {len(row.cells)} cells, and should hold {layout.line}; "
                "put double quotes round a name with a space in it."
            )
    if weighted := [row for row in wide if row.cells[2:] != ["{}"]]:
        first = weighted[0]
        notes.append(
            f"Ignored what follows each edge, such as {quoted(first.cells[2])} on line "
            f"{first.number}, as a weight."
        )
    return [Record(row.number, row.cells[:2]) for row in rows]


def _with_lone_names_settled(
    rows: list[Record], layout: Layout, mark: str, notes: list[str]
) -> list[Record]:
    """Return `rows` with lines such as `a-b` as pairs, or refuse a name that may be a pair.

    `mark` is what parted the cells. Adds to `notes`.
    """
    paired = {name for row in rows if len(row.cells) == 2 for name in row.cells}
    settled, joined = [], []
    for row in rows:
        name, place = row.cells[0], f"Line {row.number}, {quoted(row.cells[0])},"
        if len(row.cells) == 1 and is_bare(name) and name not in paired:
            ends = re.split(f"(?<=.)(?:{layout.link})(?=.)", name)
            if len(ends) == 2 and not paired:
                joined.append(place)
                row = Record(row.number, list(map(Cell, ends)))
            elif _may_be_several(name, paired, mark):
                raise InputError(
                    f"{place} may be one name or more: write {layout.line} as on the other lines, "
                    "or put double quotes round one name."
                )
        settled.append(row)
    if joined:
        notes.append(f"{joined[0]} and any like it were read as pairs; a name would need quotes.")
    return settled


def _may_be_several(name: str, paired: set[str], mark: str) -> bool:
    """Whether a lone `name` may be a pair in another style, given the names that are `paired`."""
    parts = re.split(r"\s*[-–—<>≤≥←→=:,;|]+\s*" + r"|\s+" * (mark != " "), name)
    parts = list(filter(None, parts))
    return len(parts) > 1 and (not paired or any(part in paired for part in parts))


def _note_doubtful_names(rows: Sequence[Record], notes: list[str]) -> None:
    """Add to `notes` if a name may stand for none, or two differ so little that they may be one."""
    names = dict.fromkeys(name for row in rows for name in row.cells)
    if missing := next(filter(_MISSING.fullmatch, filter(is_bare, names)), None):
        notes.append(f"{quoted(missing)} was read as a name, and not as an empty cell.")
    seen: dict[str, str] = {}
    for name in names:
        # A spreadsheet writes 1 as 1.0 in a column that has a gap.
        key = re.sub(r"^0*(\d+?)(?:[.,]0+)?$", r"\1", normalize("NFKC", name).casefold())
        if (first := seen.setdefault(re.sub(r"[ _]|\.$", "", key), name)) != name:
            notes.append(f"{quoted(first)} and {quoted(name)} were read as different names.")
            return
