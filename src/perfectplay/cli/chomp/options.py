"""Arguments and options that the Chomp commands share."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Annotated

import typer

from perfectplay.chomp.settings import Settings, check
from perfectplay.chomp.tablebase.reader import Tablebase
from perfectplay.cli.common.output import progress_bar

PositionArgument = Annotated[
    list[str] | None,
    typer.Argument(metavar="POSITION", help="A bar such as 4x7, or row lengths such as 8,8,4."),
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
