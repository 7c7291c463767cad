"""Running the sieve's tasks, and the threads that run them."""

import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import contextmanager
from typing import TypeVar

import numpy as np

from perfectplay.chomp.position import count_shapes
from perfectplay.chomp.sieve.core.bases import solve_bases
from perfectplay.chomp.sieve.core.block import DAMAGED, FULL, STOPPED
from perfectplay.chomp.sieve.core.workspace import Workspace, WorkspaceFactory, prefault
from perfectplay.chomp.sieve.lists.packing import Lists
from perfectplay.chomp.sieve.lists.store import DamagedListError, PackedLists
from perfectplay.chomp.sieve.lowlevel.intrinsics import VECTOR_BITS, Words
from perfectplay.chomp.sieve.plan.ranks import Split
from perfectplay.chomp.sieve.run.narrow import LEAST_STRIDE, NarrowRun, Sink, pack_base
from perfectplay.chomp.sieve.run.waves import Task, WavePlanner, cost_of

REPORT_SECONDS = 0.1

Item = TypeVar("Item")
Result = TypeVar("Result")


class Stopped(Exception):
    """The work was given up because the engine was told to stop."""


class Engine:
    """The sieve for one split. Any number of threads may run its tasks at once.

    With `tiny`, a number of bits for a leaf, every other size is as small as it can be too, so that
    small shapes go through all the code that large ones do.
    """

    def __init__(self, split: Split, tiny: int | None = None) -> None:
        """Prepare to solve `split`."""
        self.split, self.tiny = split, tiny
        self.factory = WorkspaceFactory(split, tiny or VECTOR_BITS)
        self.planner = WavePlanner(split)
        self.cost = cost_of(count_shapes(split.shape), split.base_count)
        self.cost_done = 0
        self._lock = threading.Lock()
        self._spare: list[tuple[int, Workspace]] = []

    def stop(self) -> None:
        """Make every running task raise Stopped, within moments."""
        self.factory.stop[0] = 1

    def stream(self, floors: range, earlier: Lists | None, jobs: int, sink: Sink) -> None:
        """Solve bases of one row in order, giving each one's losing ranks to `sink`."""

        def counted(floor: int, ranks: Words) -> None:
            """Pass a base on, and count it as done."""
            sink(floor, ranks)
            self._count(cost_of(self.split.top_sizes[-1][floor]))

        NarrowRun(self.factory, floors, 1 if self.tiny else LEAST_STRIDE).run(
            earlier, jobs, counted
        )
        if self.factory.stop[0]:
            raise Stopped

    def run_task(
        self, task: Task, lists: Lists, sink: Callable[[PackedLists], None], jobs: int = 1
    ) -> None:
        """Solve the bases of `task` from the `lists` of earlier waves, and give `sink` theirs.

        Only a task that runs alone uses more than one of the `jobs` threads: a run of one-row
        bases, or the first wave.
        """
        if self.split.is_narrow:
            self.stream(
                range(task.wave, task.wave + task.bases),
                lists,
                jobs,
                lambda floor, ranks: sink(pack_base(self.factory, lists.key, floor, ranks)),
            )
            return
        bases, floors = self.planner.bases(task)
        capacity = self._capacity(floors[0])
        with self._workspace(task.least_floor, int(floors[0])) as work:
            if task.wave == 0:
                prefault(work, jobs)
            while len(bases):
                if len(work.found) < capacity + VECTOR_BITS:
                    work = work._replace(found=np.empty(capacity + VECTOR_BITS, np.int64))
                data = np.empty(9 * capacity, np.uint8)
                counts, ends = np.empty((2, len(bases)), np.int64)
                done, outcome = solve_bases(
                    work, lists, self.planner.base_sizes, bases, data, counts, ends
                )
                if outcome == STOPPED:
                    raise Stopped
                if outcome == DAMAGED:
                    raise DamagedListError
                if done:
                    sink(
                        PackedLists(
                            bases[:done], counts[:done], ends[:done], data[: ends[done - 1]]
                        )
                    )
                elif outcome == FULL:
                    capacity *= 2
                bases = bases[done:]
        self._count(task.cost)

    def _capacity(self, floor: int) -> int:
        """Guess high at the losing positions in a block; `run_task` doubles a guess too low."""
        return 1 if self.tiny else self.split.top_sizes[-1][floor] // 48 + (1 << 16)

    @contextmanager
    def _workspace(self, least_floor: int, task_floor: int) -> Iterator[Workspace]:
        """Lend a workspace, given the floors of the largest blocks in the wave and in the task.

        Blocks shrink from wave to wave as the lists grow, so letting go of the larger workspaces
        keeps the two from peaking together. A wave has at most one base of floor 1, so only one
        workspace need be that large.
        """
        floor = max(least_floor, min(task_floor, 2))
        with self._lock:
            self._spare = [spare for spare in self._spare if spare[0] >= least_floor]
            fitting = [(each, at) for at, (each, _) in enumerate(self._spare) if each <= floor]
            floor, work = self._spare.pop(max(fitting)[1]) if fitting else (floor, None)
        if work is None:
            [work] = self.factory.workspaces(floor, 1, self._capacity(floor) + VECTOR_BITS)
        yield work
        with self._lock:
            self._spare.append((floor, work))

    def _count(self, cost: int) -> None:
        """Add to the work that is done, which is counted in positions."""
        with self._lock:
            self.cost_done += cost


class ThreadRunner:
    """Threads that run an engine's work, while the caller's own stays free for Ctrl-C."""

    def __init__(self, engine: Engine, jobs: int, report: Callable[[float], None]) -> None:
        """Make `jobs` threads ready. `report` hears the fraction done, in this thread."""
        self.engine, self.threads, self.report = engine, jobs, report
        self._pool = ThreadPoolExecutor(jobs, "sieve")

    def __enter__(self) -> "ThreadRunner":
        """Report that nothing is done yet."""
        self.report(0.0)
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        """End the threads. After a failure they are told to stop, and need not be waited for."""
        if failure:
            self.engine.stop()
        self._pool.shutdown(wait=not failure, cancel_futures=True)
        if not failure:
            self.report(1.0)

    def map(self, function: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
        """Call `function` on every item, several at once, and return the results in order."""
        futures = [self._pool.submit(function, item) for item in items]
        while True:
            done, waiting = wait(futures, REPORT_SECONDS, FIRST_EXCEPTION)
            for future in done:
                future.result()
            self.report(min(0.999, self.engine.cost_done / self.engine.cost))
            if not waiting:
                return [future.result() for future in futures]

    def map_then(
        self,
        function: Callable[[Item], Result],
        items: list[Item],
        then: Callable[[list[Result]], None],
    ) -> list[Result]:
        """Do `map`, and give the results to `then` before returning them."""
        results = self.map(function, items)
        self.map(then, [results])
        return results
