"""Solving a whole shape in memory."""

from perfectplay.chomp.sieve.lists.oracle import SieveOracle
from perfectplay.chomp.sieve.lists.store import MemoryStore
from perfectplay.chomp.sieve.run.threads import ThreadRunner


def solve_in_memory(runner: ThreadRunner, reserve: int) -> SieveOracle:
    """Solve the runner's whole split. Its lists are expected to fit in `reserve` bytes."""
    engine, threads = runner.engine, runner.threads
    store = MemoryStore(engine.split, reserve)
    runner.overlap(
        lambda task: engine.run_task(task, store.lists, store.add, threads),
        engine.stages(threads, stored=False),
    )
    lists = store.lists._replace(data=store.lists.data[: store.used])
    return SieveOracle(engine.split, lists, store.losing_count)
