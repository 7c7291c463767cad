"""Who wins the game on a finite poset. `docs/poset-method.md` has the method."""

from perfectplay.poset.solver.answers import Opening, Solved, opening, solved
from perfectplay.poset.solver.order import Order

__all__ = ["Opening", "Order", "Solved", "opening", "solved"]
