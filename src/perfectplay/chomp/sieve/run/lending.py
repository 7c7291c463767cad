"""Lending workspaces to tasks, so that few and small ones are held at a time.

A workspace serves the blocks of its floor and of any higher one, which are smaller. Blocks shrink
from wave to wave as the lists grow, so letting go of the larger workspaces keeps the two from
peaking together.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from perfectplay.chomp.sieve.core.workspace import Workspace

COMMON_FLOOR = 2
"""The least floor that several bases of one wave can have."""


class Lender:
    """The workspaces of one engine. Any thread may borrow one."""

    def __init__(self, make: Callable[[int], Workspace]) -> None:
        """Start with none. `make` returns a new workspace for a floor."""
        self._make = make
        self._returned = threading.Condition()
        self._spare: list[tuple[int, Workspace]] = []
        self._lent: list[int] = []

    def stock(self, floor: int) -> None:
        """Make a spare workspace, and touch its sets so that the system hands them over now."""
        work = self._make(floor)
        work.bits.fill(0)
        with self._returned:
            self._spare.append((floor, work))

    @contextmanager
    def lend(self, least_floor: int, task_floor: int) -> Iterator[Workspace]:
        """Lend a workspace, given the floors of the largest blocks in the wave and in the task."""
        floor = max(least_floor, min(task_floor, COMMON_FLOOR))
        with self._returned:
            # To wait for the one largest workspace is quicker than to be given a second.
            self._returned.wait_for(lambda: floor >= COMMON_FLOOR or floor not in self._lent)
            self._spare = [spare for spare in self._spare if spare[0] >= least_floor]
            fitting = [(each, at) for at, (each, _) in enumerate(self._spare) if each <= floor]
            floor, work = self._spare.pop(max(fitting)[1]) if fitting else (floor, None)
            self._lent.append(floor)
        try:
            work = work or self._make(floor)
            yield work
        except BaseException:
            work = None  # A task that failed may have left marks in it.
            raise
        finally:
            with self._returned:
                self._lent.remove(floor)
                self._spare += [(floor, work)] if work else []
                self._returned.notify_all()
