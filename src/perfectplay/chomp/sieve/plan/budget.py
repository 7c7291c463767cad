"""Fitting a job into the memory budget, or refusing it before anything is allocated."""

from bisect import bisect_left
from collections.abc import Callable, Sequence

from perfectplay.advice import Advice, Remedy
from perfectplay.chomp.notation import describe
from perfectplay.chomp.position import Position, canonical
from perfectplay.chomp.settings import Settings, job_count, memory_budget
from perfectplay.chomp.sieve.plan.costs import CostModel, ListStorage, Plan, candidates
from perfectplay.errors import TooLargeError
from perfectplay.prose import capital
from perfectplay.resources import format_bytes


def best_within(shape: Position, budget: int, jobs: int, storage: ListStorage) -> Plan | None:
    """Return the best way to solve `shape` in `budget` bytes, if there is one."""
    if CostModel(shape).least_memory(storage) > budget:
        return None
    plans = candidates(shape, jobs, storage)
    return next((plan for plan in plans if plan.memory <= budget), None)


def choose(
    shape: Position,
    asked: Position,
    settings: Settings,
    storage: ListStorage = ListStorage.IN_MEMORY,
) -> Plan:
    """Return the best way to solve `shape`, or refuse it by the name of the position `asked`."""
    budget, jobs = memory_budget(settings), job_count(settings)
    if plan := best_within(shape, budget, jobs, storage):
        return plan
    need, remedies = CostModel(shape).least_memory(storage), []
    if need <= budget or need < 1e13:  # Past that, a closer figure would help nobody.
        need = min((plan.memory for plan in candidates(shape, jobs, storage)), default=need)
        on_disk = candidates(shape, jobs, ListStorage.ON_DISK) if asked.is_bar else []
        if any(plan.memory <= budget for plan in on_disk):
            remedies.append(Remedy("chomp.build()", "can solve it on disk"))
    raise too_large(
        asked,
        need,
        budget,
        lambda bar: bool(best_within(bar, budget, jobs, storage)),
        remedies=remedies,
    )


def too_large(
    asked: Position,
    need: float,
    budget: float,
    fits: Callable[[Position], bool],
    of: str = "memory",
    remedies: Sequence[Remedy] = (),
) -> TooLargeError:
    """Return the refusal of a job that needs `need` bytes, naming the largest bar that `fits`.

    `of` is what the bytes are of, and `remedies` are other ways to do the job.
    """
    amount, name = format_bytes(need), describe(asked)
    trouble = (
        f"would need {'' if amount.startswith('more') else 'about '}{amount} of {of}, "
        f"but there is {format_bytes(budget)} to use"
    )
    if need <= budget:
        trouble = "has more positions than the solver can number"
    return TooLargeError(Advice(f"{capital(name)} {trouble}; {_largest(asked, fits)}", *remedies))


def _largest(asked: Position, fits: Callable[[Position], bool]) -> str:
    """Name the largest bar that fits: as narrow as the one asked for, or else nearly square."""

    def most(bar_of: Callable[[int], Position], sides: range) -> Position | None:
        """Return the bar for the greatest of `sides` that fits."""
        place = bisect_left(sides, True, key=lambda side: not fits(bar_of(side)))
        return bar_of(sides[place - 1]) if place else None

    wide = canonical(asked)
    narrow = range(wide.height + 1, wide.width)
    bar = most(lambda cols: Position.bar(wide.height, cols), narrow) if wide.height < 99 else None
    bar = bar or most(lambda rows: Position.bar(rows, rows + 1), range(3, 40))
    if bar is None:
        return "that is too little for the compiled solver to start"
    if asked.height > asked.width:
        bar = bar.mirror()
    return f"the largest size that fits is {bar.height}x{bar.width}"
