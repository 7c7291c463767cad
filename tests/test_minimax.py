from dataclasses import dataclass
from decimal import Decimal
from functools import reduce
from itertools import product
from operator import xor

import pytest

from perfectplay import InputError, TooLargeError, coins, game


@dataclass(frozen=True)
class Nim:
    heaps: tuple

    @property
    def is_over(self):
        return not any(self.heaps)

    def moves(self):
        return [(heap, left) for heap, size in enumerate(self.heaps) for left in range(size)]

    def after(self, move):
        heap, left = move
        return type(self)((*self.heaps[:heap], left, *self.heaps[heap + 1 :]))


class MisereNim(Nim):
    outcome = 1


@dataclass(frozen=True)
class Countdown:
    """Take one or two. With `modulus`, the count wraps round."""

    left: int
    modulus: int = 10**9
    is_over = property(lambda self: self.left == 0)

    def moves(self):
        return [1, 2][: self.left if self.modulus > 9 else 2]

    def after(self, move):
        return Countdown((self.left - move) % self.modulus, self.modulus)


def test_nim_follows_bouton():
    for heaps in product(range(5), repeat=3):
        solution = game.solve(Nim(heaps))
        assert solution.mover_wins == bool(reduce(xor, heaps))
        wins = [
            move for move in Nim(heaps).moves() if not reduce(xor, Nim(heaps).after(move).heaps)
        ]
        assert list(solution.best_moves) == wins


def test_a_position_may_give_its_own_outcome():
    assert [game.solve(MisereNim((1,) * n)).value for n in (1, 2, 3)] == [-1, 1, -1]


def test_a_scored_game_is_exact():
    solution = game.solve(coins.Row([Decimal("0.1"), 10**40, 3, 1]))
    assert (solution.value, solution.best_moves) == (Decimal("9" * 39 + "7.9"), ("right",))


def test_a_game_far_deeper_than_the_recursion_limit():
    assert game.solve(Countdown(30_001)).to_dict() == {"value": 1, "best_moves": [1]}


def test_the_limit_on_positions():
    assert game.solve(Countdown(99), limit=100).value == -1
    with pytest.raises(TooLargeError, match="more than 100 positions"):
        game.solve(Countdown(100), limit=100)


def test_what_cannot_be_solved_is_refused():
    with pytest.raises(InputError, match="come back"):
        game.solve(Countdown(3, modulus=4))
    with pytest.raises(InputError, match="hashable"):
        game.solve(Nim([1, 2]))


def test_a_review_names_the_move_that_cannot_be_played():
    with pytest.raises(InputError, match="Move 2: '\\(0, 1\\)' is not a move"):
        game.review(game.PlainGame(Nim((2, 2))), [(0, 1), (0, 1)])
