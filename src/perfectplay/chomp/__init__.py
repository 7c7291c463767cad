"""Chomp, the poisoned chocolate bar."""

from perfectplay.chomp.explainer.sentences import Explanation, explain
from perfectplay.chomp.graph import StateGraph, state_graph
from perfectplay.chomp.position import Position
from perfectplay.chomp.solver.boxes import count, grundy_table, table
from perfectplay.chomp.solver.positions import Move, Solution, solve, solve_all
from perfectplay.chomp.strategies import Strategy, strategy_for
from perfectplay.chomp.tablebase.building.build import build
from perfectplay.chomp.tablebase.reader import Tablebase

__all__ = [
    "Explanation",
    "Move",
    "Position",
    "Solution",
    "StateGraph",
    "Strategy",
    "Tablebase",
    "build",
    "count",
    "explain",
    "grundy_table",
    "solve",
    "solve_all",
    "state_graph",
    "strategy_for",
    "table",
]
