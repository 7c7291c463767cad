from decimal import Decimal, localcontext
from fractions import Fraction
from itertools import product
from json import loads

import numpy as np
import pytest
from coins.minimax import check_solution, rows
from hypothesis import given

from perfectplay import InputError, TooLargeError
from perfectplay.coins import format_number, solve, to_json

methods = pytest.mark.parametrize("method", ["linear", "quadratic"])


@methods
@given(coins=rows)
def test_agrees_with_minimax(method, coins):
    check_solution(coins, solve(coins, method=method, line=True))


@given(coins=rows)
def test_against_greedy_agrees_with_exhaustive_play(coins):
    check_solution(coins, solve(coins, against="greedy", line=True), greedy=True)


@pytest.mark.parametrize("options", [{}, {"method": "quadratic"}, {"against": "greedy"}])
def test_every_short_row_of_three_values(options):
    for length in range(1, 8):
        for coins in product((-1, 0, 1), repeat=length):
            check_solution(coins, solve(coins, line=True, **options), "against" in options)


@methods
@pytest.mark.parametrize(
    ("coins", "first", "second", "best"),
    [
        ([3, 10, 2, 1], 11, 5, ("right",)),
        ([3, 7, 2, 3], 10, 5, ("right",)),
        ([1, 0, 1, 2, 1], 3, 2, ("left",)),
        ([1, 0, 1, 1], 2, 1, ("left", "right")),
        ([0, 1, 1, 1, 0], 1, 2, None),
        ([1, 5, 2, 4, 6], 9, 9, None),
        ([0, 0, 7, 6, 5, 6, 1], 12, 13, None),
        ([3, 2, 2, 3, 1, 2], 8, 5, None),
        ([2, 1, 3, 4], 6, 4, None),
        ([4, -10, -20, 7], -3, -16, None),
        ([0] * 60, 0, 0, ("left", "right")),
        ([1000000000, 1] * 5, 5000000000, 5, None),
    ],
)
def test_rows_that_trip_published_solutions(method, coins, first, second, best):
    solution = solve(coins, method=method, line=True)
    assert (solution.first, solution.second) == (first, second)
    assert best in (None, solution.best)
    check_solution(coins, solution)


@pytest.mark.parametrize(("coins", "margin"), [([2, 2, 3, 2, 1, 2], 2), ([2, 1, 2, 3, 2, 2], 0)])
def test_greedy_takes_left_on_a_tie(coins, margin):
    solution = solve(coins, against="greedy", line=True)
    check_solution(coins, solution, greedy=True)
    assert solution.first - solution.second == margin


@methods
@pytest.mark.parametrize(("count", "first"), [(100, 26365463243), (10_000, 2495838522951)])
def test_project_euler_477(method, count, first):
    coins = [0]
    while len(coins) < count:
        coins.append((coins[-1] ** 2 + 45) % 1_000_000_007)
    assert solve(coins, method=method).first == first


@pytest.mark.parametrize(
    "coins",
    [
        [0.1, 0.3, 0.2],
        [Decimal("0.10"), Fraction(3, 10), 0.2],
        np.array([0.1, 0.3, 0.2]),
        np.array([0.1, 0.3, 0.2], np.float32),
    ],
)
def test_decimals_are_exact(coins):
    solution = solve(coins)
    assert solution.first == solution.second == Decimal("0.3")


def test_the_callers_decimal_context_rounds_nothing():
    with localcontext(prec=3):
        assert format_number(solve([1e30, 0, 1e-30]).second) == "0." + "0" * 29 + "1"
        assert format_number(solve([1e30, 1, 1e-30]).first) == f"{10**30}." + "0" * 29 + "1"


@methods
@pytest.mark.parametrize(
    ("dtype", "top"), [(np.int8, 127), (np.int64, 2**63 - 1), (np.uint64, 2**64 - 1)]
)
def test_arrays_never_wrap_and_stay_unchanged(method, dtype, top):
    coins = np.array([top, 0] * 3, dtype)
    assert solve(coins, method=method).first == 3 * top
    assert coins.tolist() == [top, 0] * 3


def test_any_iterable():
    coins = [3, 10, 2, 1]
    for source in (iter(coins), tuple(coins), np.array(coins, float), np.array(coins, object)):
        assert solve(source) == solve(coins)
    assert coins == [3, 10, 2, 1]
    assert solve(np.array([1e23])).first == 10**23


def test_numbers_of_any_size_are_written_in_full():
    assert format_number(solve([10**5000, 1]).first) == "1" + "0" * 5000
    data = {"a": [2**53 + 1, Decimal("1e-30"), None, True, 'é"']}
    assert loads(to_json(data), parse_float=Decimal) == data


@pytest.mark.parametrize(
    ("coins", "words"),
    [
        ([], "no coins"),
        (b"3 10", "Row.parse"),
        ({3, 10, 2, 1}, "no order"),
        ({3: 1}, "no order"),
        (7, "list of numbers"),
        ([1, "2"], "Coin 2"),
        ([1, None], "Coin 2"),
        ([float("nan")], "finite"),
        ([Decimal("NaN7")], "finite"),
        (np.array([1, np.inf]), "finite"),
        ([Fraction(1, 3)], "no exact decimal"),
        (np.zeros((2, 2)), "dimension"),
        (np.ma.array([1, 2], mask=[0, 1]), "Coin 2"),
    ],
)
def test_refuses_what_is_not_a_row(coins, words):
    with pytest.raises(InputError, match=words):
        solve(coins)


def test_refuses_unknown_settings():
    with pytest.raises(InputError, match="method"):
        solve([1], method="cubic")
    with pytest.raises(InputError, match="opponent"):
        solve([1], against="easy")


@pytest.mark.parametrize(
    ("coins", "options", "limit"),
    [
        (np.zeros(2_000_001, np.int8), {"method": "quadratic"}, "2,000,000"),
        ([2**64] * 20_001, {"against": "greedy"}, "20,000"),
        ([Decimal("1e999999999")], {}, "10,000 digits"),
        ([Decimal("1e-9999")] + [1] * 200_000, {}, "digits in a row"),
    ],
)
def test_limits(coins, options, limit):
    with pytest.raises(TooLargeError, match=limit):
        solve(coins, **options)
