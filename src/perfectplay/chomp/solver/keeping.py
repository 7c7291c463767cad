"""Keeping Chomp's slow answers in the cache."""

from collections.abc import Callable
from typing import Any

from perfectplay.chomp.position import Position
from perfectplay.chomp.settings import Settings


def cached_answer(
    kind: str, position: Position, settings: Settings, work: Callable[[], Any]
) -> Any:
    """Return the cached `kind` of answer for `position`, or do the `work` and keep it if slow.

    The answer goes through JSON, so its tuples may come back as lists.
    """
    from perfectplay import cache
    from perfectplay.chomp.solver.cache import entry_name

    return cache.answer(entry_name(kind, position), settings, work)
