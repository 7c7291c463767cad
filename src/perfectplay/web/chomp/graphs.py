"""Which state-action space is drawn around a game."""

from collections.abc import Sequence
from functools import lru_cache

from perfectplay.chomp.graph import StateGraph, state_graph
from perfectplay.chomp.position import Position
from perfectplay.errors import TooLargeError
from perfectplay.web import limits

_BITES_AT_A_GLANCE = 75


@lru_cache(maxsize=256)
def _graph(position: Position, view: str) -> StateGraph | None:
    """Return a view of the space of `position`, or None where it is too large to read."""
    if position.squares > limits.MAX_DRAWN_SQUARES:
        return None
    try:
        return state_graph(position, view)
    except TooLargeError:
        return None


def graph_around(states: Sequence[Position], view: str, steady: bool) -> StateGraph | None:
    """Return a graph that has the last of a game's `states`, or the one before the poison went.

    A graph that can be seen at a glance stays for as long as play keeps to it, and so does that of
    the start if `steady`. A larger one gives way to the graph of each new position.
    """
    states = [state for state in states if state.rows]
    for root in states[:-1]:
        graph = _graph(root, view)
        if graph and any(node.position == states[-1] for node in graph.states):
            small = len(graph.actions) <= _BITES_AT_A_GLANCE
            if small or (steady and root == states[0]):
                return graph
    return _graph(states[-1], view)
