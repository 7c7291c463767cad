from decimal import Decimal
from random import Random

import numpy as np
import pytest
from coins.minimax import first_totals, rows
from hypothesis import given
from hypothesis import strategies as st

from perfectplay import IllegalMoveError, InputError, TooLargeError
from perfectplay.coins import Game, Row, Table, final_totals, greedy, perfect, solve
from perfectplay.game import Match, levels, player


def result(coins, *players):
    match = Match(Row(coins))
    list(match.run(*players))
    return match.state.taken


def test_a_move_leaves_a_new_row():
    row = Row([3, 10, 2, 0.5])
    later = row.after("right").after("left")
    assert (list(later), later.taken, later.seat) == ([10, 2], (Decimal("0.5"), 3), 0)
    assert (len(row), row[-1], row.taken) == (4, Decimal("0.5"), (0, 0))
    assert len({row, Row(row), later, Row(later)}) == 3
    with pytest.raises(AttributeError):
        row._places = 0


def test_a_row_does_not_follow_its_array():
    coins = np.array([3, 10])
    row = Row(coins)
    coins[0] = 99
    assert list(row) == [3, 10]


def test_illegal_moves():
    with pytest.raises(IllegalMoveError, match="'up'"):
        Row([1]).after("up")
    over = Row([1]).after("right")
    assert (over.is_over, over.moves(), final_totals(over)) == (True, (), {})
    with pytest.raises(IllegalMoveError, match="over"):
        over.after("left")


def test_greedy_loses_the_classic_row():
    assert result([3, 10, 2, 1], greedy, perfect) == (5, 11)
    assert result([3, 10, 2, 1], perfect, greedy) == (11, 5)
    assert greedy(Row([2, 9, 2])) == "left"


@given(coins=rows, level=st.sampled_from(levels(Game)))
def test_the_perfect_player_gets_its_due_in_either_seat(coins, level):
    solution, other = solve(coins), player(Game(coins), level, Random(1))
    assert result(coins, perfect, other)[0] >= solution.first
    assert result(coins, other, perfect)[1] >= solution.second


@given(coins=rows, rng=st.randoms())
def test_final_totals_count_what_is_taken(coins, rng):
    row = Row(coins)
    while not row.is_over:
        gains = first_totals(tuple(row), row.seat == 0)
        for side, (first, second) in final_totals(row).items():
            assert (first, first + second) == (row.taken[0] + gains[side[0].upper()], sum(coins))
        row = row.after(rng.choice(row.moves()))


@given(coins=rows)
def test_each_cell_is_minimax_and_follows_its_sources(coins):
    table, filled = Table(coins), set()
    for i, j in table.order():
        cell = table.cell(i, j)
        assert cell.value == max(first_totals(tuple(coins[i - 1 : j])).values())
        assert filled >= set(cell.sources)
        filled.add((i, j))
    assert len(filled) == len(coins) * (len(coins) + 1) // 2


def test_cells_written_out():
    table = Table([3, 10, 2, 1.5])
    assert table.path() == [(1, 4), (1, 3), (2, 3), (3, 3)]
    assert table.cell(4, 4).text == "V(4,4) = c4 = 1.5"
    assert table.cell(3, 4).text == "V(3,4) = max(c3, c4) = max(2, 1.5) = 2"
    assert table.cell(2, 4).text == (
        "V(2,4) = max(c2 + min(V(4,4), V(3,3)), c4 + min(V(3,3), V(2,2)))"
        " = max(10 + min(1.5, 2), 1.5 + min(2, 10)) = max(11.5, 3.5) = 11.5"
    )
    with pytest.raises(InputError, match="no cell"):
        table.cell(3, 2)


@pytest.mark.parametrize("coins", [[1] * 1001, [10**5000] * 200])
def test_table_limits(coins):
    with pytest.raises(TooLargeError):
        Table(coins)
