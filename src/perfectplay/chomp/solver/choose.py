"""Choosing how to answer: a tablebase, a proof, the plain search, the cache or the sieve."""

import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Unpack

from perfectplay.chomp.notation import playable
from perfectplay.chomp.plain.oracle import (
    PROOFS_ONLY,
    Oracle,
    SearchOracle,
    search_work,
    shape_to_solve,
)
from perfectplay.chomp.position import Position, PositionLike
from perfectplay.chomp.settings import Settings, check, job_count, memory_budget, reporter
from perfectplay.chomp.sieve.plan import budget
from perfectplay.chomp.sieve.plan.costs import START_BYTES, CostModel, ListStorage, Plan

if TYPE_CHECKING:
    from perfectplay.chomp.sieve.run.threads import ThreadRunner

# Up to this `search_work`, which takes in 10×10, the plain search ends before Numba could load.
MAX_PLAIN_SOLVE_WORK = 10**7
PLAIN_SECONDS = 5e-8
WORTH_KEEPING_SECONDS = 4.0


def is_small(shape: Position) -> bool:
    """Whether `shape` is for the plain search."""
    return search_work(shape) <= MAX_PLAIN_SOLVE_WORK


def fits(position: Position, settings: Settings) -> bool:
    """Whether `oracle_for` would stay within the memory budget."""
    shape = shape_to_solve(position)
    return is_small(shape) or bool(
        budget.best_within(
            shape, memory_budget(settings), job_count(settings), ListStorage.IN_MEMORY
        )
    )


def estimate(position: Position, **settings: Unpack[Settings]) -> tuple[float, float]:
    """Return the seconds and extra bytes that `oracle_for` would need, or refuse as it would."""
    if settings.get("tablebase") or PROOFS_ONLY.covers(position):
        return 0.0, 0.0
    shape = shape_to_solve(position)
    if is_small(shape):
        return search_work(shape) * PLAIN_SECONDS, search_work(shape)
    plan = budget.choose(shape, position, settings)
    return plan.seconds, plan.memory - START_BYTES


def oracle_for(position: PositionLike, **settings: Unpack[Settings]) -> Oracle:
    """Return an oracle that covers `position` and all that play can reach from it."""
    check(settings)
    position = playable(position)
    if PROOFS_ONLY.covers(position):
        return PROOFS_ONLY
    if tablebase := settings.get("tablebase"):
        return tablebase.oracle_for(position)
    return oracle_containing(shape_to_solve(position), position, settings)


def oracle_containing(shape: Position, asked: Position, settings: Settings) -> Oracle:
    """Return an oracle that contains `shape` or its mirror image; a refusal names `asked`."""
    if is_small(shape):
        return SearchOracle(shape)
    from perfectplay.chomp.solver import cache

    if settings.get("cache", True) and (kept := cache.find_oracle(shape)):
        return kept
    plan = budget.choose(shape, asked, settings)
    from perfectplay.chomp.sieve.run.in_memory import solve_in_memory

    reserve = min(2 * CostModel(shape).list_bytes + 1e6, memory_budget(settings))
    began = time.monotonic()
    with runner_for(plan, settings) as runner:
        oracle = solve_in_memory(runner, int(reserve))
    # A small job can be slow too, when it has to compile first.
    if plan.seconds > WORTH_KEEPING_SECONDS / 3 and _worth_keeping(began, settings):
        cache.keep_oracle(oracle)
    return oracle


def runner_for(plan: Plan, settings: Settings) -> "ThreadRunner":
    """Load the sieve, and return threads that are ready to solve in `plan`."""
    from perfectplay.chomp.sieve.narrow.engine import engine_for
    from perfectplay.chomp.sieve.run.threads import ThreadRunner

    return ThreadRunner(engine_for(plan.split), job_count(settings), reporter(settings))


def cached_answer(
    kind: str, position: Position, settings: Settings, work: Callable[[], Any]
) -> Any:
    """Return the cached `kind` of answer for `position`, or do the `work` and keep it if slow.

    The answer goes through JSON, so its tuples may come back as lists.
    """
    from perfectplay.chomp.solver import cache

    if settings.get("cache", True) and (kept := cache.find_answer(kind, position)) is not None:
        return kept
    began, answer = time.monotonic(), work()
    if _worth_keeping(began, settings):
        cache.keep_answer(kind, position, answer)
    return answer


def _worth_keeping(began: float, settings: Settings) -> bool:
    """Whether the cache is in use, and a job that `began` then has taken long enough."""
    return settings.get("cache", True) and time.monotonic() - began > WORTH_KEEPING_SECONDS
