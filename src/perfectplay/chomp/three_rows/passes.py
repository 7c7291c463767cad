"""One pass over the families, by the plain method or the kernels, whichever is done sooner."""

import operator
from collections.abc import Collection

from perfectplay import compiled
from perfectplay.chomp.settings import Settings, job_count, memory_budget, reporter
from perfectplay.chomp.three_rows import costs
from perfectplay.chomp.three_rows.costs import Extent, Plan
from perfectplay.chomp.three_rows.solved import PlainSolved, Solved
from perfectplay.errors import InputError, TooLargeError

MAX_THIRD = 10**9  # First rows reach twice the third, and are recorded in 32 bits.
MOST_PLAIN_SECONDS = 60  # Where there is too little memory for the kernels.
MOST_RECORDED_BYTES = 1e9

_KERNELS = "perfectplay.chomp.three_rows.compiled.periods_kernel"


def checked_third(third: int) -> int:
    """Return the length of a third row as a plain int, refusing anything that is not one."""
    try:
        length = operator.index(third)
    except TypeError:
        raise InputError("The third row's length must be a whole number.") from None
    if length < 0:
        raise InputError("A row cannot have a negative length.")
    if length > MAX_THIRD:
        raise TooLargeError(f"The third row can have at most {MAX_THIRD:,} squares.")
    return length


def plan_for(extent: Extent, settings: Settings) -> Plan:
    """Return the quicker way to solve `extent`. It may be over the budget, as `fits` tells."""
    plain = costs.plain_plan(extent)
    if plain.seconds <= compiled.loading_seconds(_KERNELS) and fits(plain, settings):
        return plain
    plan = costs.compiled_plan(extent, job_count(settings), memory_budget(settings))
    if not fits(plan, settings) and plain.seconds <= MOST_PLAIN_SECONDS and fits(plain, settings):
        return plain
    # Last, since to look for kept code loads LLVM, for which a small budget has no room.
    wait = compiled.start_seconds(_KERNELS, plain.seconds)
    if plain.seconds <= wait and fits(plain, settings):
        return plain
    return plan._replace(seconds=wait + plan.seconds)


def fits(plan: Plan, settings: Settings) -> bool:
    """Whether a plan is within the memory budget, or takes little more than Python itself."""
    return plan.memory <= 2 * costs.PYTHON_BYTES or plan.memory <= memory_budget(settings)


def room_to_record(extent: Extent, settings: Settings) -> float:
    """Return the bytes that a pass over `extent` may keep."""
    spare = memory_budget(settings) - plan_for(extent, settings).memory
    return max(0.0, min(MOST_RECORDED_BYTES, spare / 2))  # The pass before may still be held.


def solved(extent: Extent, pairs: Collection[tuple[int, int]] | None, settings: Settings) -> Solved:
    """Solve `extent`, and keep at least the lines through `pairs` of a second and a third row.

    With None for `pairs`, keep everything.
    """
    threads = plan_for(extent, settings).threads
    if not threads:
        return PlainSolved(extent, reporter(settings))
    from perfectplay.chomp.three_rows.compiled.watchers import LineRecording, WholeRecording

    recording = WholeRecording(extent) if pairs is None else LineRecording(extent, pairs)
    recording.run(threads, reporter(settings))
    return recording


def around(extent: Extent, settings: Settings) -> Solved:
    """Solve `extent`, and keep all of it if there is room, or else the lines through its corner."""
    whole = costs.recording_bytes(extent) <= room_to_record(extent, settings)
    return solved(extent, None if whole else [(extent.second or 0, extent.third)], settings)
