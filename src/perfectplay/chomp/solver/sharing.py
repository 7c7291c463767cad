"""Grouping positions so that one solve serves several."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import reduce

from perfectplay.chomp.position import Position, canonical, union


@dataclass
class Group:
    """Positions, and a shape that covers them all."""

    shape: Position
    members: list[Position]
    """The largest comes first."""
    apart: float
    """What they would cost if each were solved alone."""


def share(
    positions: Iterable[Position],
    cost: Callable[[Position], float],
    covers: Callable[[Position, Position], bool],
    fits: Callable[[Position], bool] = lambda _: True,
) -> list[Group]:
    """Group `positions` under shapes that `fits` allows, the largest first.

    Positions are joined only where that costs about what solving them apart would: the smallest
    shape around a long thin bar and a square is vastly larger than either.
    """
    costs = {position: cost(position) for position in positions}
    members = sorted(costs, key=costs.__getitem__, reverse=True)
    if len(members) > 2:
        # Many small positions can repay a shape that no two of them would.
        around = reduce(union, map(canonical, members))
        if cost(around) <= sum(costs.values()) and fits(around):
            return [Group(around, members, sum(costs.values()))]
    groups: list[Group] = []
    for position in members:
        home = next((group for group in groups if covers(group.shape, position)), None)
        for group in () if home else groups:
            both = union(group.shape, canonical(position))
            if cost(both) <= 2 * (group.apart + costs[position]) and fits(both):
                group.shape, home = both, group
                break
        if home is None:
            groups.append(home := Group(canonical(position), [], 0))
        home.members.append(position)
        home.apart += costs[position]
    return groups
