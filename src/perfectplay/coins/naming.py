"""How the coins of a move are named in a sentence."""

from perfectplay.coins.exact import difference, format_number
from perfectplay.coins.row import Row

_ADDED_UP = 5  # More coins than this are counted, and not written out.


def amount(row: Row, move: str) -> str:
    """Write what `move` takes from `row`: "3", "3 + 10" or "12 coins worth 55"."""
    first, *others = map(format_number, (coins := row.coins_of(move))[:_ADDED_UP])
    if len(coins) > _ADDED_UP:
        worth = difference(row.after(move).taken[row.seat], row.taken[row.seat])
        return f"{len(coins):,} coins worth {format_number(worth)}"
    return " + ".join([first, *(f"({coin})" if coin[0] == "-" else coin for coin in others)])


def taking(row: Row, move: str) -> str:
    """Name the coins of `move` and where they lie, as in "the 3 + 10 on the left"."""
    move, coins = row.read_move(move), amount(row, move)
    where = f"in {move}" if row.is_ring else f"on the {move.split()[0]}"
    return f"the {'run of ' * ('coins' in coins)}{coins} {where}"
