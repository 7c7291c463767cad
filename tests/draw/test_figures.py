"""Drawings for a lecturer's own papers: cropped, blank, or of a single position."""

import pickle
import re

import pytest

from perfectplay import InputError, chomp, coins, draw


def page_size(path):
    found = re.search(rb"/MediaBox ?\[0 0 ([\d.]+) ([\d.]+)\]", path.read_bytes())
    return tuple(round(float(side)) for side in found.groups())


COMMANDS = [
    "chomp draw 2x3",
    "chomp draw 4x7 --view board",
    "chomp table 3x4 --blank",
    "coins draw 3 10 2 1",
    "coins draw 3 10 --view row",
]


@pytest.mark.parametrize("command", COMMANDS)
def test_a_cropped_pdf_is_the_size_of_its_drawing(cli, tmp_path, command):
    for name, flags in {"a.svg": [], "a4.pdf": [], "cropped.pdf": ["--crop"]}.items():
        assert cli(*command.split(), "-o", tmp_path / name, *flags).status == 0
    size = re.search(r'width="(\d+)pt" height="(\d+)pt"', (tmp_path / "a.svg").read_text())
    assert page_size(tmp_path / "cropped.pdf") == tuple(map(int, size.groups()))
    assert sorted(page_size(tmp_path / "a4.pdf")) == [595, 842]


@pytest.mark.parametrize("form", [draw.states_svg, draw.states_dot])
def test_a_blank_space_does_not_depend_on_the_answers(form):
    graph = chomp.state_graph("3x3", "pruned")
    states = tuple(state._replace(mover_wins=not state.mover_wins) for state in graph.states)
    actions = tuple(edge._replace(wins=not edge.wins) for edge in graph.actions)
    blank = form(graph, blank=True)
    assert blank == form(chomp.StateGraph("pruned", states, actions), blank=True)
    assert ("(1,1)" in blank, re.search("win|los", blank)) == (True, None)
    with pytest.raises(InputError, match="itself the answer"):
        form(chomp.state_graph("3x3", "strategy"), blank=True)


def test_blank_tables_hold_no_answers():
    bites = chomp.table(3, 4)
    assert draw.bites_svg(bites, blank=True) == draw.bites_svg(dict.fromkeys(bites, ()), blank=True)
    table = coins.Table([3001, 10003, 2007, 1009])
    for cell in (None, (1, 4)):
        blank = draw.table_svg(table, cell, blank=True)
        assert (blank.count("10003"), "11012" in blank, 'path"' in blank) == (2, False, False)
        assert ("depends" in blank) == bool(cell)
    assert "11012" in draw.table_svg(table)


def test_one_board(cli, tmp_path):
    board = ["chomp", "draw", "4x7", "-o", tmp_path / "a.svg", "--bite", "2,3"]
    for flags, bite in ([], (2, 3)), (["--blank"], None):
        cli(*board, "--view", "board", *flags)
        assert (tmp_path / "a.svg").read_text().strip() == draw.board_svg("4x7", bite)
    assert "--view board" in cli(*board).refusal


def test_a_drawing_is_a_string_that_shows_itself():
    drawing = draw.row_svg([3, 10])
    assert isinstance(drawing, str)
    assert drawing._repr_svg_() == drawing == pickle.loads(pickle.dumps(drawing))


def test_one_row_and_an_empty_table(cli, tmp_path):
    row, command = [3, 10, 2, 1], ["coins", "draw", "3 10 2 1", "-o", tmp_path / "a.svg"]
    blank = draw.table_svg(coins.Table(row), blank=True)
    for flags, drawing in (["--view", "row"], draw.row_svg(row)), (["--blank"], blank):
        cli(*command, *flags)
        assert (tmp_path / "a.svg").read_text().strip() == drawing


def test_a_cell_in_latex(cli):
    lines = cli("coins", "table", "3 10 2 1", "--cell", "1,4", "--format", "latex").out.splitlines()
    assert lines[2].startswith(r"V(1,4) & = & \max(c_{1} + \min(V(3,4), V(2,3)), c_{4} + ")
    assert lines[4:] == [r" & = & \max(5, 11) \\", " & = & 11", r"\end{array}", r"\]"]
