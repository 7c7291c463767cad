"""`chomp mark`."""

from perfectplay.chomp.settings import Settings
from perfectplay.cli.chomp.options import JobsOption, MemoryOption, NoCacheOption
from perfectplay.cli.common.marking import mark_command


def _options(
    jobs: JobsOption = None, memory: MemoryOption = None, no_cache: NoCacheOption = False
) -> Settings:
    """Mark answers, a table of winning bites or a program."""
    return Settings(jobs=jobs, memory=memory, cache=not no_cache)


mark = mark_command("chomp", _options)
