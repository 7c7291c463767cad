"""Solving positions: who wins, by which bites, and what each bite is worth."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Unpack

from perfectplay.chomp import settings as configuration
from perfectplay.chomp.notation import playable
from perfectplay.chomp.plain.oracle import PROOFS_ONLY, Oracle, search_work, shape_covers
from perfectplay.chomp.plain.proofs import proof_for
from perfectplay.chomp.position import Bite, Position, PositionLike, canonical, count_shapes, union
from perfectplay.chomp.settings import Settings
from perfectplay.chomp.solver.choose import cached_answer, fits, oracle_for
from perfectplay.chomp.values.lookup import BEYOND_LIMIT, MOST_WORK, Value, Values
from perfectplay.errors import TooLargeError

MAX_LISTED_MOVES = 2_000_000
SLOW_WORK = 10**9  # Up to this `search_work`, values come too quickly to be worth caching.


@dataclass(frozen=True, slots=True)
class Move:
    """A safe bite. `wins` is for the player who bites; the rest is for the position left."""

    bite: Bite
    wins: bool
    remoteness: int | None
    grundy: int | None


@dataclass(frozen=True)
class Solution:
    """A solved position. The last three fields are None unless `moves` was asked for."""

    position: Position
    winning_bites: tuple[Bite, ...]
    remoteness: int | None = None
    grundy: int | None = None
    moves: tuple[Move, ...] | None = None

    @property
    def mover_wins(self) -> bool:
        """Whether the player to move wins."""
        return bool(self.winning_bites)

    @property
    def best_moves(self) -> tuple[Bite, ...]:
        """The winning bites, by the name that every game has for them."""
        return self.winning_bites

    def to_json(self) -> dict[str, Any]:
        """Return what `to_dict` does."""
        return self.to_dict()

    def to_dict(self) -> dict[str, Any]:
        """Return the object that `chomp solve --json` prints."""
        answer: dict[str, Any] = {
            "rows": list(self.position.rows),
            "mover_wins": self.mover_wins,
            "winning_bites": [list(bite) for bite in self.winning_bites],
        }
        if self.moves is not None:
            moves = [
                {
                    "bite": list(m.bite),
                    "wins": m.wins,
                    "remoteness": m.remoteness,
                    "grundy": m.grundy,
                }
                for m in self.moves
            ]
            answer |= {"remoteness": self.remoteness, "grundy": self.grundy, "moves": moves}
            if self.remoteness is None:
                answer["notes"] = [BEYOND_LIMIT]
        return answer


def with_moves(position: Position, wins: tuple[Bite, ...], values: Values | None) -> Solution:
    """Return the solution with every safe bite listed, and valued where `values` is given."""
    return _listing(position, wins, _values_around(position, values) if values else None)


def _values_around(position: Position, values: Values) -> list[Value]:
    """Return the value of `position`, and then of what each safe bite leaves."""
    # Turning the position once spares turning each position that a bite leaves.
    upright = values.shape.contains(position)
    inside = position if upright else position.mirror()
    bites = (bite if upright else bite[::-1] for bite in position.moves())
    return [values[inside], *(values[inside.after(bite)] for bite in bites)]


def _listing(position: Position, wins: tuple[Bite, ...], around: list[Value] | None) -> Solution:
    """Return the solution with every safe bite listed, with the values `around` it if known."""
    unknown: Sequence[tuple[int | None, int | None]] = [(None, None)] * position.squares
    own, *left = around or unknown
    pairs = zip(position.moves(), left, strict=True)
    return Solution(
        position, wins, *own, tuple(Move(bite, bite in wins, *value) for bite, value in pairs)
    )


def solve(position: PositionLike, *, moves: bool = False, **settings: Unpack[Settings]) -> Solution:
    """Find every winning bite of a position, which may be text such as "4x7".

    With `moves`, also list every safe bite, with remoteness and Grundy values where in reach.
    """
    return solve_all([position], moves=moves, **settings)[0]


def solve_all(
    positions: Iterable[PositionLike], *, moves: bool = False, **settings: Unpack[Settings]
) -> list[Solution]:
    """Solve each of `positions` as `solve` does, working out what they have in common once."""
    configuration.check(settings)
    asked = [playable(position) for position in positions]
    distinct = list(dict.fromkeys(asked))
    if moves and any(position.squares > MAX_LISTED_MOVES for position in distinct):
        raise TooLargeError(f"Every bite can be listed only up to {MAX_LISTED_MOVES:,} squares.")

    wins = {p: PROOFS_ONLY.winning_bites(p) for p in distinct if proof_for(p)}
    for shape, members in _share([p for p in distinct if p not in wins], settings):
        wins |= _winning_bites(oracle_for(shape, **settings), members)
    if not moves:
        return [Solution(position, wins[position]) for position in asked]

    values: Values | None = None

    def work_out(position: Position) -> list[Value]:
        """Return the values around `position`, replacing `values` if they do not cover it."""
        nonlocal values
        if not (values and values.covers(position)):
            values = Values(position, **settings)
        return _values_around(position, values)

    solutions = {}
    for position in sorted(distinct, key=search_work, reverse=True):
        around, work = None, search_work(position)
        if work <= SLOW_WORK:
            around = work_out(position)
        elif work <= MOST_WORK:
            around = cached_answer("moves", position, settings, partial(work_out, position))
        solutions[position] = _listing(position, wins[position], around)
    return [solutions[position] for position in asked]


def _winning_bites(oracle: Oracle, positions: list[Position]) -> dict[Position, tuple[Bite, ...]]:
    """Ask `oracle` about each position. Its memory is free again once this returns."""
    return {position: oracle.winning_bites(position) for position in positions}


def _share(positions: list[Position], settings: Settings) -> list[tuple[Position, list[Position]]]:
    """Group positions under shapes that cover them, the largest first, so a refusal comes early.

    Two are joined only where that costs about what solving them apart would: the smallest shape
    around a long thin bar and a square is vastly larger than either.
    """
    if settings.get("tablebase"):
        return [(position, [position]) for position in positions]
    shapes: list[Position] = []
    costs: list[int] = []
    members: list[list[Position]] = []
    sizes = {position: count_shapes(position) for position in positions}
    for position in sorted(positions, key=sizes.__getitem__, reverse=True):
        home = next((i for i, shape in enumerate(shapes) if shape_covers(shape, position)), None)
        for index in range(len(shapes)) if home is None else ():
            both = union(shapes[index], canonical(position))
            if count_shapes(both) <= 2 * (costs[index] + sizes[position]) and fits(both, settings):
                shapes[index], home = both, index
                break
        if home is None:
            home = len(shapes)
            shapes.append(canonical(position))
            costs.append(0)
            members.append([])
        costs[home] += sizes[position]
        members[home].append(position)
    return list(zip(shapes, members, strict=True))
