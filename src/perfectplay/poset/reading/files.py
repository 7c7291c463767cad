"""Reading a graph or an order from a file, or from its contents."""

import logging
import re
from dataclasses import replace
from pathlib import Path

from perfectplay.errors import InputError, TooLargeError, quoted
from perfectplay.files import read_bytes
from perfectplay.poset import notation
from perfectplay.poset.position import Position
from perfectplay.poset.reading.networks import format_of, read_network
from perfectplay.poset.reading.pairs import EDGES, ORDER, read_rows
from perfectplay.prose import counted
from perfectplay.tables.source import Source, load

MAX_BYTES = 1_000_000

_FILE_NAME = re.compile(r".*\.[A-Za-z]\w*|[\w.~/-]*/[\w.-]*")
_log = logging.getLogger(__name__)


def read_graph(
    data: str | bytes | Path,
    *,
    name: str = "",
    header: bool | None = None,
    sheet: str | None = None,
) -> Position:
    """Read an edge list, graph6, GML or GraphML from text, the bytes of a file, or its `Path`.

    The extension of the file's `name` settles a doubt about its format. `header` says whether the
    first line of a list is a header or a line of counts, and `sheet` picks one of a workbook.
    """
    notes: list[str] = []
    source = _load(data, sheet, notes)
    name = name or (data.name if isinstance(data, Path) else "")
    if form := format_of(source.text, name):
        network = read_network(source.text, form, notes)
        if form == "graph6" and not name.endswith("6") and "<<" not in source.text:
            notes.append("Read the file as graph6, whose vertices are numbered from 0.")
        if network.is_directed():
            notes.append("The graph is directed, and its directions were ignored.")
            network = network.to_undirected()
        return _noted(notation.graph(network), notes)
    rows = read_rows(source, EDGES, header, notes)
    edges: dict[frozenset[str], tuple[str, str]] = {}
    repeats = []
    for number, names in (row for row in rows if len(row.cells) == 2):
        if names[0] == names[1]:
            raise InputError(
                f"Line {number} is a loop at {quoted(names[0])}, which the game cannot have; "
                "write a vertex with no edge alone."
            )
        repeats += [number] * (frozenset(names) in edges)
        edges.setdefault(frozenset(names), (names[0], names[1]))
    if repeats:
        notes.append(
            f"Skipped {counted(len(repeats), 'line')} with an edge that was given before, "
            f"starting at line {repeats[0]}."
        )
    return _noted(notation.graph(edges.values(), (row.cells[0] for row in rows)), notes)


def read_order(
    data: str | bytes | Path, *, header: bool | None = None, sheet: str | None = None
) -> Position:
    """Read a poset with `lower upper`, or an element alone, on each line of text or of a file.

    A directed graph in GML or GraphML will do too. `header` and `sheet` are as for `read_graph`.
    """
    notes: list[str] = []
    source = _load(data, sheet, notes)
    if (form := format_of(source.text, "")) in ("GML", "GraphML"):
        network = read_network(source.text, str(form), notes)
        notes.append("Read each edge as pointing from a lower element to an upper one.")
        return _noted(notation.order(network), notes)
    rows = [row.cells for row in read_rows(source, ORDER, header, notes)]
    pairs = ((row[0], row[1]) for row in rows if len(row) == 2)
    return _noted(notation.order(pairs, (row[0] for row in rows)), notes)


def _load(data: str | bytes | Path, sheet: str | None, notes: list[str]) -> Source:
    """Return the text of `data`, unless it is too large or empty. Adds to `notes`."""
    if isinstance(data, Path):
        data = read_bytes(str(data))
    elif isinstance(data, str) and _FILE_NAME.fullmatch(data):
        # As text it would be a poset of one element, and get a wrong answer in silence.
        raise InputError(
            f"{quoted(data)} looks like the name of a file: "
            "give a file as a Path, or end a line of text with a line break."
        )
    source = load(data, sheet, notes) if len(data) <= MAX_BYTES else None
    if source is None or len(source.text) > MAX_BYTES:
        raise TooLargeError(f"The file of a poset can have at most {MAX_BYTES:,} bytes.")
    if not source.text.strip():
        raise InputError("The file is empty.")
    return source._replace(text=source.text.removeprefix("\ufeff"))


def _noted(position: Position, notes: list[str]) -> Position:
    """Return `position` with its `notes`, which are logged too."""
    for note in notes:
        _log.warning(note)
    return replace(position, notes=tuple(notes))
