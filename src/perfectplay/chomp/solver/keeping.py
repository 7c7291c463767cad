"""Deciding which results are worth a place in the cache."""

import time
from collections.abc import Callable
from typing import Any

from perfectplay import compiled
from perfectplay.chomp.position import Position
from perfectplay.chomp.settings import Settings

WORTH_KEEPING_SECONDS = 4.0


def _clock() -> float:
    """Return a time that stands still during compiling, which is never done twice."""
    return time.monotonic() - compiled.seconds_compiling


class Stopwatch:
    """Times a job from now."""

    def __init__(self) -> None:
        """Start it."""
        self.began = _clock()

    def worth_keeping(self, settings: Settings) -> bool:
        """Whether the cache is in use, and the job has taken long enough."""
        return settings.get("cache", True) and _clock() - self.began > WORTH_KEEPING_SECONDS


def cached_answer(
    kind: str, position: Position, settings: Settings, work: Callable[[], Any]
) -> Any:
    """Return the cached `kind` of answer for `position`, or do the `work` and keep it if slow.

    The answer goes through JSON, so its tuples may come back as lists.
    """
    from perfectplay.chomp.solver import cache

    if settings.get("cache", True) and (kept := cache.find_answer(kind, position)) is not None:
        return kept
    watch, answer = Stopwatch(), work()
    if watch.worth_keeping(settings):
        cache.keep_answer(kind, position, answer)
    return answer
