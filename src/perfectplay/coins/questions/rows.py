"""The rows that are worth asking about at each level."""

from collections.abc import Callable, Iterator
from random import Random

from perfectplay.coins.exact import Number, difference, from_units, units_from_numbers
from perfectplay.coins.game import CoinsGame
from perfectplay.coins.odd_or_even import place_totals
from perfectplay.coins.players import greedy
from perfectplay.coins.row import Row

LENGTHS = {"easy": 4, "medium": 6, "hard": 8}
VALUES = range(1, 31)

_DRAWS = 100_000  # Rules under which no row is worth asking must not keep us searching for ever.


def best_total(game: CoinsGame, move: object = None) -> Number:
    """Return what the first player gets with perfect play, after a first `move` if one is given."""
    moves = [each for each in game.start.moves() if move in (None, each)]
    margin = max(game.value(game.start, each) for each in moves)
    # The two totals add up to the coins and differ by the margin.
    units, places = units_from_numbers([*game.start, margin])
    return from_units(sum(units) // 2, places)


def is_worth_asking(game: CoinsGame, level: str) -> bool:
    """Whether there is one best move, and from medium up, both simple strategies fall short."""
    row = game.start
    best = game.best_moves(row)
    if len(best) > 1 or row[0] == row[-1]:
        return False
    if level == "easy":
        return True
    return greedy(row) not in best and difference(best_total(game), max(place_totals(row))) > 0


def worth_asking(level: str, rng: Random, game_of: Callable[[Row], CoinsGame]) -> Iterator[Row]:
    """Yield random rows that suit `level` under the rules that `game_of` gives them."""
    rows = (Row(rng.choices(VALUES, k=LENGTHS[level])) for _ in range(_DRAWS))
    return (row for row in rows if is_worth_asking(game_of(row), level))
