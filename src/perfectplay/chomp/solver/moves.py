"""Listing every safe bite of solved positions, with remoteness and Grundy values where in reach."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial

from perfectplay.chomp.plain.oracle import search_work
from perfectplay.chomp.position import Position, canonical, holds
from perfectplay.chomp.settings import Settings, memory_budget
from perfectplay.chomp.solver.keeping import cached_answer
from perfectplay.chomp.solver.sharing import share
from perfectplay.chomp.solver.solution import Move, Solution
from perfectplay.chomp.values.costs import (
    BEYOND_LIMIT,
    MOST_WORK,
    REMOTENESS_BEYOND_LIMIT,
    grundy_in_reach,
    values_seconds,
)
from perfectplay.chomp.values.lookup import Values

SLOW_WORK = 10**9  # Up to this `search_work`, values come too quickly to be worth caching.

Around = Sequence[Sequence[int | None]]
"""The remoteness and the Grundy value of a position, and then of what each safe bite leaves."""


def _around(position: Position, shape: Position) -> Iterator[Position]:
    """Yield `position` and what each safe bite leaves, turned so that they lie inside `shape`."""
    # Turning the position once spares turning each position that a bite leaves.
    upright = shape.contains(position)
    inside = position if upright else position.mirror()
    yield inside
    yield from (inside.after(bite if upright else bite[::-1]) for bite in position.moves())


def _both_values(position: Position, values: Values) -> Around:
    """Return the values around `position`, which `values` covers."""
    return [values[each] for each in _around(position, values.shape)]


def _grundy_alone(position: Position, settings: Settings) -> Around:
    """Return the Grundy values around `position`, which reach further than remoteness does."""
    from perfectplay.chomp.values.grundy_kernel import grundy_values

    shape = canonical(position)
    rows = (each.rows for each in _around(position, shape))
    return [(None, value) for value in grundy_values(shape, rows, settings)]


def _listed(solution: Solution, around: Around | None) -> Solution:
    """Return `solution` with every safe bite listed, with the values `around` it if known."""
    position, wins = solution.position, solution.winning_bites
    (remoteness, grundy), *left = around or [(None, None)] * position.squares
    pairs = zip(position.moves(), left, strict=True)
    moves = tuple(Move(bite, bite in wins, *value) for bite, value in pairs)
    missing = BEYOND_LIMIT if grundy is None else REMOTENESS_BEYOND_LIMIT
    notes = (*solution.notes, *[missing] * (remoteness is None))
    return replace(solution, remoteness=remoteness, grundy=grundy, moves=moves, notes=notes)


def with_moves(solution: Solution, values: Values | None) -> Solution:
    """Return `solution` with every safe bite listed, and valued where `values` is given."""
    return _listed(solution, _both_values(solution.position, values) if values else None)


def _valued(shape: Position, members: list[Position], settings: Settings) -> dict[Position, Around]:
    """Return the values around each of `members`. `shape` is valued once, if need be."""
    values = cache(partial(Values, shape, **settings))

    def work_out(position: Position) -> Around:
        """Return the values around `position`."""
        return _both_values(position, values())

    return {
        position: work_out(position)
        if search_work(position) <= SLOW_WORK
        else cached_answer("moves", position, settings, partial(work_out, position))
        for position in members
    }


def all_with_moves(solutions: list[Solution], settings: Settings) -> list[Solution]:
    """Return each of `solutions` with every safe bite listed, sharing the work among them."""
    positions = [solution.position for solution in solutions]
    in_reach = [position for position in positions if search_work(position) <= MOST_WORK]
    known: dict[Position, Around] = {}
    for group in share(in_reach, values_seconds, holds):
        known |= _valued(group.shape, group.members, settings)
    for position in set(positions) - known.keys():
        if grundy_in_reach(canonical(position), memory_budget(settings)):
            work = partial(_grundy_alone, position, settings)
            known[position] = cached_answer("moves", position, settings, work)
    return [_listed(solution, known.get(solution.position)) for solution in solutions]
