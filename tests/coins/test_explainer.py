from decimal import Decimal
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

from perfectplay import InputError
from perfectplay.coins import Row
from perfectplay.coins.explainer import explain
from perfectplay.coins.odd_or_even import odd_or_even

rows = st.lists(st.integers(-4, 9), min_size=1, max_size=9).map(tuple)


@cache
def most(coins):
    return sum(coins) - min(most(coins[1:]), most(coins[:-1])) if coins else 0


def replay(coins, line):
    """Return the first player's total, and the numbers of the moves that are not best."""
    total, mistakes = 0, []
    for number, letter in enumerate(line, start=1):
        rest = coins[1:] if letter == "L" else coins[:-1]
        total += (sum(coins) - sum(rest)) * (number % 2)
        if sum(coins) - most(rest) < most(coins):
            mistakes.append(number)
        coins = rest
    assert not coins
    return total, mistakes


@given(rows)
def test_games_and_mistakes_agree_with_minimax(coins):
    told = explain(coins)
    assert replay(coins, told.solution.line) == (most(coins), [])
    assert (told.odd_or_even is None) == len(coins) % 2
    for trial in filter(None, (told.greedy, told.odd_or_even)):
        total, mistakes = replay(coins, trial.line)
        assert (trial.first, trial.second) == (total, sum(coins) - total)
        assert trial.mistake == min(mistakes, default=None)
        assert all(number % 2 for number in mistakes)


@given(rows.filter(lambda coins: len(coins) % 2 == 0))
def test_odd_or_even_gets_its_places_against_every_defence(coins):
    player = odd_or_even(Row(coins))

    def totals(row):
        if row.is_over:
            return {row.taken[0]}
        left = row.after(player(row))
        return totals(left.after("left")) | totals(left.after("right"))

    assert totals(Row(coins)) == {max(sum(coins[::2]), sum(coins[1::2]))}


def test_odd_or_even_refuses_an_odd_row():
    with pytest.raises(InputError, match="even number"):
        odd_or_even(Row([1, 2, 3]))


def test_the_classic_row(cli):
    told = cli("coins", "explain", 3, 10, 2, 1, "--json").json
    assert (told["first"], told["second"], told["best"]) == (11, 5, ["right"])
    assert (told["greedy"]["first"], told["greedy"]["mistake"]) == (5, 1)
    assert (
        "Move 1: the first player takes the 1 on the right, for a total of 1. That leaves 3 10 2, "
        "from which the opponent can get 5; the other end would leave 10 2 1, from which they "
        "could get 11."
    ) in told["text"]


def test_a_row_where_odd_or_even_falls_short():
    assert "it gets 7 and not 8" in explain([3, 2, 2, 3, 1, 2]).odd_or_even.text


def test_a_short_row_is_not_broken_across_lines(cli, monkeypatch):
    mentions = explain([3, 2, 2, 3, 1, 2]).text.count("2 2 3 1 2,")
    assert mentions > 1
    for width in range(40, 60):
        monkeypatch.setenv("COLUMNS", str(width))
        assert cli("coins", "explain", 3, 2, 2, 3, 1, 2).out.count("2 2 3 1 2,") == mentions


def test_numbers_stay_exact():
    assert "gets 0.3 and the second 0.3, so it is a tie" in explain([0.1, 0.3, 0.2]).text
    large = Decimal("1" * 40 + ".5")
    assert f"gets {large} and" in explain([large, 0]).text


def test_a_game_in_progress_is_explained_from_what_is_left():
    assert explain(Row([7, 3, 10, 2, 1]).after("left")) == explain([3, 10, 2, 1])


def test_long_rows(cli):
    assert cli("coins", "explain", *range(-5, 25)).out.count("Move ") == 20
    assert cli("coins", "explain", *range(-5, 25), "--all").out.count("Move ") == 30
    assert "at most 1,000 coins" in cli("coins", "explain", *range(1001)).refusal


def test_the_hint_gives_the_reason(cli):
    game = cli("coins", "play", 3, 10, 2, 1).out
    assert "That leaves 3 10 2, from which the opponent can get 5" in game
