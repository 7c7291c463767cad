"""The options that give a poset and say how to solve it, which every command here takes."""

import inspect
from collections.abc import Callable
from typing import Annotated, Any

import typer

from perfectplay.cli.chomp.options import JobsOption, MemoryOption, NoCacheOption, solving
from perfectplay.cli.common.options import SheetOption
from perfectplay.errors import InputError
from perfectplay.files import read_bytes
from perfectplay.poset import Position, read_graph, read_order
from perfectplay.poset.kinds.boxes import Box, Divisors
from perfectplay.poset.kinds.subsets import Subsets
from perfectplay.poset.notation import parse_position, played


def _text(metavar: str, meaning: str) -> Any:
    """Return the settings of an option that takes text."""
    return typer.Option(metavar=metavar, help=meaning)


def read_poset(
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="[POSET]", help="In place of an option: 3x3x3, or graph a-b b-c."),
    ] = None,
    box: Annotated[str | None, _text("AxBxC", "A box; its corner is the poison.")] = None,
    divisors: Annotated[str | None, _text("N", "The divisors of N; 1 is the poison.")] = None,
    subsets: Annotated[str | None, _text("N", "The proper, non-empty subsets of 1 to N.")] = None,
    largest: Annotated[str | None, _text("K", "With --subsets, their largest size.")] = None,
    graph: Annotated[
        str | None, _text("FILE", "An edge list, graph6, GML or GraphML; - is stdin.")
    ] = None,
    file: Annotated[
        str | None, _text("PATH", "Any poset: `lower upper`, or an element, on each line.")
    ] = None,
    after: Annotated[list[str] | None, _text("MOVE", "Play this first. May be repeated.")] = None,
    header: Annotated[
        bool | None,
        typer.Option("--header/--no-header", help="Whether a file starts with a header or counts."),
    ] = None,
    sheet: SheetOption = None,
) -> Position:
    """Return the position that the options give."""
    if sum(each is not None for each in (words or None, box, divisors, subsets, graph, file)) != 1:
        raise InputError("Give one poset, by --box, --divisors, --subsets, --graph or --file.")
    if largest is not None and subsets is None:
        raise InputError("--largest limits the size of subsets, so it needs --subsets.")
    if (header, sheet) != (None, None) and graph is None and file is None:
        raise InputError("--header and --sheet say how to read a file, so they need one.")
    if box is not None:
        start = Position(Box(box))
    elif divisors is not None:
        start = Position(Divisors(divisors))
    elif subsets is not None:
        start = Position(Subsets(subsets, largest))
    elif graph is not None:
        start = read_graph(read_bytes(graph), name=graph, header=header, sheet=sheet)
    elif file is not None:
        start = read_order(read_bytes(file), header=header, sheet=sheet)
    else:
        start = parse_position(" ".join(words or []))
    return played(start, after or [])


def _solving_options(
    jobs: JobsOption = None, memory: MemoryOption = None, no_cache: NoCacheOption = False
) -> None:
    """Lend its parameters to every command."""


def given_a_poset(work: Callable[..., None]) -> Callable[..., None]:
    """Return the command that calls `work` with a position, settings, and its own options."""
    first, own, last = (
        list(inspect.signature(each).parameters.values())
        for each in (read_poset, work, _solving_options)
    )

    def command(**flags: Any) -> None:
        """Read the poset, and do the work with a progress bar."""
        with solving(*(flags.pop(each.name) for each in last)) as settings:
            work(read_poset(*(flags.pop(each.name) for each in first)), settings, **flags)

    options = [each.replace(kind=each.KEYWORD_ONLY) for each in (*first, *own[2:], *last)]
    command.__name__, command.__doc__ = work.__name__, work.__doc__
    command.__dict__["__signature__"] = inspect.Signature(options)
    command.__annotations__ = {each.name: each.annotation for each in options}
    return command
