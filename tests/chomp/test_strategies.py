"""Each strategy plays against every possible defence."""

import pytest

from perfectplay import InputError
from perfectplay.chomp import Position, strategy_for
from perfectplay.game import Match


def beats_every_defence(strategy, start):
    """Whether `strategy`, moving first, always leaves the other player with the poison."""
    seen, waiting = set(), [start]
    while waiting:
        position = waiting.pop()
        if position.is_over:
            return False
        left = position.after(strategy(position))
        if not left.rows:
            return False
        if left not in seen:
            seen.add(left)
            waiting += map(left.after, left.moves())
    return True


def wins_from_the_right_seat(start, moves_first):
    strategy = strategy_for(start)
    assert beats_every_defence(strategy, start) == moves_first, start
    if not moves_first:
        assert all(beats_every_defence(strategy, start.after(bite)) for bite in start.moves())


def test_single_lines():
    for length in range(1, 40):
        wins_from_the_right_seat(Position.bar(1, length), length > 1)
        wins_from_the_right_seat(Position.bar(length, 1), length > 1)


def test_two_rows_and_two_columns():
    for top in range(2, 17):
        for bottom in range(1, top + 1):
            for start in (Position([top, bottom]), Position([top, bottom]).mirror()):
                assert strategy_for(start).name == "two-rows"
                wins_from_the_right_seat(start, top != bottom + 1)


def test_l_shapes():
    for across in range(2, 15):
        for down in range(2, 15):
            start = Position([across + 1] + [1] * down)
            assert strategy_for(start).name == "l-shape"
            wins_from_the_right_seat(start, across != down)


def test_squares():
    for side in range(3, 31):
        assert strategy_for(f"{side}x{side}").name == "square"
        wins_from_the_right_seat(Position.bar(side, side), True)


@pytest.mark.parametrize("text", ["2x300", "300x2", "200x200"])
def test_a_strategy_can_take_both_seats_of_a_match(text):
    match, strategy = Match(Position.parse(text)), strategy_for(text)
    seats = [seat for seat, _ in match.run(strategy, strategy)]
    assert (match.state.rows, seats[-1]) == ((1,), 0)


def test_a_strategy_keeps_to_its_family():
    assert strategy_for("3x4") is None
    with pytest.raises(InputError, match="does not cover the 3x4 bar"):
        strategy_for("3x3")(Position.bar(3, 4))
