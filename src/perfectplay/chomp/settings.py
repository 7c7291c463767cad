"""The keyword arguments that Chomp's solving functions take."""

from typing import TYPE_CHECKING

from perfectplay import settings as shared
from perfectplay.settings import job_count as job_count
from perfectplay.settings import memory_budget as memory_budget
from perfectplay.settings import reporter as reporter

if TYPE_CHECKING:
    from perfectplay.chomp.tablebase.reader import Tablebase


class Settings(shared.Settings, total=False):
    """How to do a job: `jobs`, `memory`, `progress` and `cache` as for any game, and one more."""

    tablebase: "Tablebase | None"
    """An open tablebase to answer from, in place of solving."""


def check(settings: Settings) -> None:
    """Refuse an unknown or senseless setting, whether or not the job is large enough to use it."""
    shared.check(settings, Settings.__optional_keys__)
