"""Whole jobs for the sieve in memory: an oracle, or a box's table and count without one."""

from itertools import chain

import numpy as np

from perfectplay.chomp.plain.oracle import Opening
from perfectplay.chomp.sieve.lists.oracle import SieveOracle
from perfectplay.chomp.sieve.lists.packing import Lists, enter
from perfectplay.chomp.sieve.lists.store import MemoryStore, layout_key
from perfectplay.chomp.sieve.lowlevel.intrinsics import Words
from perfectplay.chomp.sieve.run.engine import Crew
from perfectplay.chomp.sieve.run.narrow import packet_of
from perfectplay.chomp.sieve.run.waves import LEAST_TASK

TASKS_PER_THREAD = 16
LAST_TASK_PARTS = 6  # Each thread's last task is cut up, so that the threads end a wave together.


def solve_in_memory(crew: Crew, reserve: int) -> SieveOracle:
    """Solve the crew's whole layout. Its lists are expected to fit in `reserve` bytes."""
    engine = crew.engine
    store = MemoryStore(engine.layout, reserve)
    pieces = 1 if engine.layout.streams else TASKS_PER_THREAD * crew.threads
    for stage in engine.planner.stages(pieces, least=1 if engine.tiny else LEAST_TASK):
        tasks = stage.tasks
        if crew.threads > 1 and not engine.layout.streams:
            last = [engine.planner.split(task, LAST_TASK_PARTS) for task in tasks[-crew.threads :]]
            tasks = [*tasks[: -crew.threads], *chain(*last)]
        crew.map(lambda task: engine.run_task(task, store.lists, store.add, crew.threads), tasks)
    lists = store.lists._replace(data=store.lists.data[: store.used])
    return SieveOracle(engine.layout, lists, store.losing_count)


def stream_box(crew: Crew, with_openings: bool) -> tuple[int, list[Opening]]:
    """Return the count, and the openings if asked, of a box whose base is one row.

    Each list is looked at once, as it is made, and none is kept.
    """
    engine, layout = crew.engine, crew.engine.layout
    rows, cols = layout.shape.height, layout.shape.width
    lists = Lists(
        np.empty(0, np.uint8), np.zeros(2 * layout.base_count, np.int64), layout_key(layout)
    )
    oracle = SieveOracle(layout, lists, 0)
    openings: list[Opening] = []

    def look_at(floor: int, ranks: Words) -> None:
        """Add one base's losing positions to the count and to `openings`."""
        oracle.losing_count += len(ranks)
        if with_openings:
            packet = packet_of(engine.workshop, lists.key, floor, ranks)
            enter(lists, packet.bases, packet.counts, packet.ends, 0)
            oracle.solved = oracle.solved._replace(lists=lists._replace(data=packet.data))
            # With an empty last row it is a smaller bar; otherwise that row is where the bite was.
            if floor == 0:
                openings.extend(oracle.openings(min(rows, layout.top), cols))
            else:
                openings.extend(oracle.openings_in(rows, cols, [floor]))

    crew.map(
        lambda floors: engine.stream(floors, None, crew.threads, look_at),
        [range(layout.wave_count)],
    )
    return oracle.losing_count, openings
