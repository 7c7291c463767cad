"""Solving positions: who wins, and by which bites."""

from collections.abc import Iterable
from typing import Unpack

from perfectplay.chomp import records
from perfectplay.chomp.notation import playable
from perfectplay.chomp.plain.oracle import PROOFS_ONLY, shape_covers, shape_to_solve
from perfectplay.chomp.plain.proofs import proof_for
from perfectplay.chomp.position import Position, PositionLike, count_shapes
from perfectplay.chomp.settings import Settings, check
from perfectplay.chomp.solver.choose import choose, quickest, shipped_note
from perfectplay.chomp.solver.method import Job
from perfectplay.chomp.solver.moves import all_with_moves
from perfectplay.chomp.solver.sharing import Group, share
from perfectplay.chomp.solver.solution import Solution
from perfectplay.errors import TooLargeError

MAX_LISTED_MOVES = 2_000_000
LEAST_SHIPPED = 10**9  # Positions. A bar of fewer is solved in moments, so no file need be read.


def solve(position: PositionLike, *, moves: bool = False, **settings: Unpack[Settings]) -> Solution:
    """Find every winning bite of a position, which may be text such as "4x7".

    With `moves`, also list every safe bite, with remoteness and Grundy values where in reach.
    """
    return solve_all([position], moves=moves, **settings)[0]


def solve_all(
    positions: Iterable[PositionLike], *, moves: bool = False, **settings: Unpack[Settings]
) -> list[Solution]:
    """Solve each of `positions` as `solve` does, working out what they have in common once."""
    check(settings)
    asked = [playable(position) for position in positions]
    distinct = list(dict.fromkeys(asked))
    if moves and any(position.squares > MAX_LISTED_MOVES for position in distinct):
        raise TooLargeError(f"Every bite can be listed only up to {MAX_LISTED_MOVES:,} squares.")

    found = {p: known for p in distinct if (known := _without_solving(p, settings))}
    for group in _groups([p for p in distinct if p not in found], settings):
        method = choose(_job(group.shape, group.members[0], settings))
        found |= {p: Solution(p, wins) for p, wins in method.winning_bites(group.members).items()}
    if moves:
        found = dict(zip(found, all_with_moves(list(found.values()), settings), strict=True))
    return [found[position] for position in asked]


def _job(shape: Position, asked: Position, settings: Settings) -> Job:
    """Return the job of finding winning bites inside `shape`."""
    return Job(shape_to_solve(shape), asked, "winning_bites", settings)


def shipped_solution(job: Job) -> Solution | None:
    """Return the solution of the bar that `job` asks for, if the shipped results should give it."""
    bar = job.asked
    if not bar.is_bar or (count_shapes(bar) < LEAST_SHIPPED and quickest(job)):
        return None
    wins = records.winning_bites(bar.height, bar.width)
    note = shipped_note(job) if wins else None
    return Solution(bar, wins, notes=(note,)) if wins and note else None


def _without_solving(position: Position, settings: Settings) -> Solution | None:
    """Return the solution if a proof gives it, or the shipped results should."""
    if proof_for(position):
        return Solution(position, PROOFS_ONLY.winning_bites(position))
    return shipped_solution(_job(position, position, settings)) if position.is_bar else None


def _groups(positions: list[Position], settings: Settings) -> list[Group]:
    """Group `positions` for solving, the largest first, so that a refusal comes early."""
    if settings.get("tablebase"):
        return [Group(position, [position], 0) for position in positions]
    return share(
        positions,
        count_shapes,
        shape_covers,
        lambda shape: bool(quickest(_job(shape, shape, settings))),
    )
