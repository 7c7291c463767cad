"""`chomp families`."""

import sys
from typing import Annotated

import typer

from perfectplay.chomp import notation
from perfectplay.chomp.solver.three_rows import families as find_families
from perfectplay.cli.chomp.options import JobsOption, MemoryOption, NoCacheOption, solving
from perfectplay.cli.common.options import joined
from perfectplay.errors import InputError

ThirdArgument = Annotated[
    list[str] | None, typer.Argument(metavar="R", help="The length of the third row.")
]


def parse_third(words: list[str] | None) -> int:
    """Read the length of a third row from a command's arguments."""
    if not (text := joined(words)).strip():
        raise InputError("The third row is missing: give its length, such as 120.")
    return notation.parse_number(text)


def families(
    third: ThirdArgument = None,
    jobs: JobsOption = None,
    memory: MemoryOption = None,
    no_cache: NoCacheOption = False,
) -> None:
    """Give the losing families of three rows, as CSV."""
    last_third = parse_third(third)
    with solving(jobs, memory, no_cache) as settings:
        found = find_families(last_third, **settings)
    print("third,period,start,gaps")
    sys.stdout.writelines(
        f"{length},{period},{start},{' '.join(map(str, gaps))}\n"
        for length, period, start, gaps in found
    )
