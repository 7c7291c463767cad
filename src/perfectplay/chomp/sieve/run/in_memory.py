"""Whole jobs for the sieve in memory: an oracle, or a box's table and count without one."""

from itertools import chain

import numpy as np

from perfectplay.chomp.plain.oracle import Opening
from perfectplay.chomp.sieve.lists.oracle import SieveOracle
from perfectplay.chomp.sieve.lists.packing import Lists, write_directory_entries
from perfectplay.chomp.sieve.lists.store import MemoryStore, split_key
from perfectplay.chomp.sieve.lowlevel.intrinsics import Words
from perfectplay.chomp.sieve.run.engine import ThreadRunner
from perfectplay.chomp.sieve.run.narrow import pack_base
from perfectplay.chomp.sieve.run.waves import LEAST_TASK

TASKS_PER_THREAD = 16
LAST_TASK_PARTS = 6  # Each thread's last task is cut up, so that the threads end a wave together.


def solve_in_memory(runner: ThreadRunner, reserve: int) -> SieveOracle:
    """Solve the runner's whole split. Its lists are expected to fit in `reserve` bytes."""
    engine = runner.engine
    store = MemoryStore(engine.split, reserve)
    pieces = 1 if engine.split.is_narrow else TASKS_PER_THREAD * runner.threads
    for stage in engine.planner.stages(pieces, least=1 if engine.tiny else LEAST_TASK):
        tasks = stage.tasks
        if runner.threads > 1 and not engine.split.is_narrow:
            last = [
                engine.planner.divide(task, LAST_TASK_PARTS) for task in tasks[-runner.threads :]
            ]
            tasks = [*tasks[: -runner.threads], *chain(*last)]
        runner.map(
            lambda task: engine.run_task(task, store.lists, store.add, runner.threads), tasks
        )
    lists = store.lists._replace(data=store.lists.data[: store.used])
    return SieveOracle(engine.split, lists, store.losing_count)


def solve_narrow_box(runner: ThreadRunner, with_openings: bool) -> tuple[int, list[Opening]]:
    """Return the count, and the openings if asked, of a box whose base is one row.

    Each list is looked at once, as it is made, and none is kept.
    """
    engine, split = runner.engine, runner.engine.split
    rows, cols = split.shape.height, split.shape.width
    lists = Lists(np.empty(0, np.uint8), np.zeros(2 * split.base_count, np.int64), split_key(split))
    oracle = SieveOracle(split, lists, 0)
    openings: list[Opening] = []

    def look_at(floor: int, ranks: Words) -> None:
        """Add one base's losing positions to the count and to `openings`."""
        oracle.losing_count += len(ranks)
        if with_openings:
            packed = pack_base(engine.factory, lists.key, floor, ranks)
            write_directory_entries(lists, packed.bases, packed.counts, packed.ends, 0)
            oracle.indexed = oracle.indexed._replace(lists=lists._replace(data=packed.data))
            # With an empty last row it is a smaller bar; otherwise that row is where the bite was.
            if floor == 0:
                openings.extend(oracle.openings(min(rows, split.top), cols))
            else:
                openings.extend(oracle.openings_in(rows, cols, [floor]))

    runner.map(
        lambda floors: engine.stream(floors, None, runner.threads, look_at),
        [range(split.wave_count)],
    )
    return oracle.losing_count, openings
