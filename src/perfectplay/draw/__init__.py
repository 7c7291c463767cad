"""Drawings of the games. Each function returns SVG as a string, which `save` writes to a file."""

from perfectplay.draw.chomp.bites import bites_svg
from perfectplay.draw.chomp.board import board_svg
from perfectplay.draw.chomp.states import states_dot, states_svg
from perfectplay.draw.coins import row_svg, table_svg
from perfectplay.draw.export import save
from perfectplay.draw.poset import poset_svg

__all__ = [
    "bites_svg",
    "board_svg",
    "poset_svg",
    "row_svg",
    "save",
    "states_dot",
    "states_svg",
    "table_svg",
]
