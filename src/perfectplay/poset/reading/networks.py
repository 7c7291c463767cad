"""Graphs in graph6, GML and GraphML, which NetworkX reads."""

import re
import warnings
from typing import TYPE_CHECKING, Any

from perfectplay.errors import InputError, TooLargeError

if TYPE_CHECKING:
    import networkx

MAX_GRAPH6 = 50_000  # Characters. They hold 775 vertices, and NetworkX takes a second over more.

_GRAPH6_SUFFIXES = (".g6", ".graph6", ".s6", ".sparse6")


def format_of(text: str, name: str) -> str | None:
    """Return the format of a file with this `text` and `name`; None for a list of pairs."""
    suffix = re.sub(r".*(?=\.)", "", name.lower())
    if suffix == ".graphml" or re.match(r"\s*<(?:\?xml|graphml|!--)", text):
        return "GraphML"
    if suffix == ".gml" or re.search(r"(?m)^[ \t]*graph\s*\[", text):
        return "GML"
    if suffix in _GRAPH6_SUFFIXES or re.match(r"\s*>>(?:graph|sparse)6<<", text):
        return "graph6"
    if re.match(r"\s*(?:(?:strict\s+)?(?:di)?graph\b[^\n{]*\s*\{|\*[Vv]ertices|%%Matrix)", text):
        raise InputError(
            "Only a list of pairs, graph6, GML and GraphML are read, and this is none."
        )
    return "graph6" if text.split() and all(map(_is_graph6, text.split())) else None


def _is_graph6(word: str) -> bool:
    """Whether `word` has just the length and the padding of a graph of 2 to 62 vertices."""
    if not re.fullmatch("[A-}][?-~]+", word):
        return False
    vertices = ord(word[0]) - 63
    spare = 6 * (len(word) - 1) - vertices * (vertices - 1) // 2
    return 0 <= spare < 6 and (ord(word[-1]) - 63) % 2**spare == 0


def read_network(text: str, form: str, notes: list[str]) -> "networkx.Graph[Any]":
    """Return the one graph in `text`, whose format is `form`. Adds to `notes`."""
    import networkx

    graphs = {
        "graph6": len(re.sub(r">>\w+6<<", "", text).split()),
        "GraphML": len(re.findall(r"<graph[\s>/]", re.sub(r"(?s)<!--.*?-->", "", text))),
    }.get(form, 1)
    if graphs != 1:
        raise InputError(f"The file should hold one graph, and this {form} holds {graphs:,}.")
    try:
        with warnings.catch_warnings(action="ignore"):  # They are about attributes and ports.
            return _parsed(text.strip(), form, notes)
    except TooLargeError:
        raise
    # Its parsers let all of these out on a damaged file.
    except (
        *(networkx.NetworkXError, SyntaxError, ValueError, LookupError),
        *(TypeError, AttributeError, RecursionError),
    ) as error:
        why = " ".join(str(error).split("\n")[0].split())[:120].rstrip(".")
        raise InputError(f"The file cannot be read as {form}: {why!r}.") from None


def _parsed(text: str, form: str, notes: list[str]) -> "networkx.Graph[Any]":
    """Parse `text`, and call the vertices what the user sees them called. Adds to `notes`."""
    import networkx

    if form == "graph6":
        line = re.sub(r">>\w+6<<\s*", "", text)
        # Either starts with ~~ where it counts over 258,047 vertices.
        if len(line) > MAX_GRAPH6 or line.lstrip(":").startswith("~~"):
            raise TooLargeError(f"A graph in graph6 can have at most {MAX_GRAPH6:,} characters.")
        if not re.fullmatch(":?[?-~]+", line):
            raise ValueError("it has a character that the format does not use")
        # The stubs have the first of these down as taking text.
        read: Any = networkx.from_sparse6_bytes if line[0] == ":" else networkx.from_graph6_bytes
        graph: networkx.Graph[Any] = read(line.encode())
        return graph
    if form == "GML":
        graph = networkx.parse_gml(text, label="id")
    else:
        graph = networkx.parse_graphml(text)
        if not all(re.fullmatch(r"n\d+", node) for node in graph):
            return graph  # The ids are the user's own, and not an editor's.
    labels = {node: data.get("label", data.get("name")) for node, data in graph.nodes(data=True)}
    written = {str(label).strip() for label in labels.values() if label is not None} - {""}
    if len(written) == len(graph):
        return networkx.relabel_nodes(graph, {node: str(label) for node, label in labels.items()})
    if written:
        notes.append("The vertices go by their ids, as their labels do not tell them all apart.")
    return graph
