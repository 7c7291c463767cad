"""Arguments and options that the Chomp commands share."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from perfectplay.chomp.convention import STANDARD, Convention
from perfectplay.chomp.reading.reader import Reading, read_position
from perfectplay.chomp.settings import Settings, check
from perfectplay.chomp.tablebase.reader import Tablebase
from perfectplay.cli.common.options import joined
from perfectplay.cli.common.output import note, progress_bar


class Corner(StrEnum):
    """Where the poison can be drawn."""

    top_left = "top-left"
    bottom_left = "bottom-left"


class Form(StrEnum):
    """What lines of 0s and 1s can be."""

    board = "board"
    rows = "rows"


PoisonOption = Annotated[
    Corner, typer.Option("--poison", help="Where the poison is, in boards and row lengths.")
]
FromOption = Annotated[
    int, typer.Option("--from", metavar="0|1", help="The number of the poison's row and column.")
]
FormOption = Annotated[
    Form | None, typer.Option("--as", help="Whether numbers are a drawn board or row lengths.")
]
POISON, FIRST = Corner(STANDARD.poison), STANDARD.first  # The defaults of those options.

PositionArgument = Annotated[
    list[str] | None,
    typer.Argument(metavar="POSITION", help="A bar (4x7), row lengths (8,8,4) or a drawn board."),
]
BoxArgument = Annotated[
    list[str] | None, typer.Argument(metavar="MxN", help="The rows and columns of the box.")
]
JobsOption = Annotated[
    int | None, typer.Option("--jobs", "-j", help="Threads to use. By default, one a core.")
]
MemoryOption = Annotated[
    str | None,
    typer.Option("--memory", help="The memory budget, such as 8G. By default, what is available."),
]
NoCacheOption = Annotated[
    bool, typer.Option("--no-cache", help="Neither read nor write results in the cache folder.")
]
TablebaseOption = Annotated[
    Path | None, typer.Option("--tablebase", help="Answer from the tablebase in this folder.")
]


def read_argument(words: list[str] | None, form: Form | None, convention: Convention) -> Reading:
    """Read the position in a command's arguments, and print its notes on stderr."""
    reading = read_position(joined(words), form=form, convention=convention)
    for sentence in reading.notes:
        note(sentence)
    return reading


@contextmanager
def solving(
    jobs: int | None,
    memory: str | None,
    no_cache: bool = False,
    tablebase: Path | None = None,
    label: str = "Solving",
) -> Iterator[Settings]:
    """Turn the shared options into settings, with a progress bar and the tablebase open."""
    settings = Settings(jobs=jobs, memory=memory, cache=not no_cache)
    check(settings)
    with ExitStack() as stack:
        if tablebase is not None:
            settings["tablebase"] = stack.enter_context(Tablebase(tablebase))
        settings["progress"] = stack.enter_context(progress_bar(label))
        yield settings
