"""Reports of how far a job has come."""

from collections.abc import Callable
from typing import TypeAlias

Progress: TypeAlias = Callable[[float], None]
"""Called now and then with the fraction of the work that is done. An exception stops the job."""


def unreported(fraction: float) -> None:
    """Ignore a report of progress."""


def part_of(progress: Progress, index: int, parts: int) -> Progress:
    """Return the reporter for one of `parts` equal parts of the work, counted from 0."""
    return lambda fraction: progress((index + fraction) / parts)
