"""`chomp exercises` and `chomp mark`."""

from perfectplay.chomp.convention import Convention
from perfectplay.cli.chomp.options import (
    FIRST,
    POISON,
    FromOption,
    JobsOption,
    MemoryOption,
    NoCacheOption,
    PoisonOption,
)
from perfectplay.cli.common.exercises import exercises_command
from perfectplay.cli.common.marking import mark_command


def _convention(poison: PoisonOption = POISON, first: FromOption = FIRST) -> dict[str, object]:
    """Return the option that says how boards are drawn and bites are written."""
    return {"convention": Convention(poison.value, first)}


def _options(
    poison: PoisonOption = POISON,
    first: FromOption = FIRST,
    jobs: JobsOption = None,
    memory: MemoryOption = None,
    no_cache: NoCacheOption = False,
) -> dict[str, object]:
    """Mark answers, a table of winning bites or a program."""
    return {**_convention(poison, first), "jobs": jobs, "memory": memory, "cache": not no_cache}


exercises = exercises_command("chomp", "bite and label", _convention)
mark = mark_command("chomp", _options)
