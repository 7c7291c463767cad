"""Answering questions, each by the method that suits it."""

# Pickles from the first release name these here.
from perfectplay.chomp.solver.solution import Move as Move
from perfectplay.chomp.solver.solution import Solution as Solution
