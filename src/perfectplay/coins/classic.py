"""Coins in a row as the course sets it: the table V, filled a diagonal at a time, and a game.

Run it with `python -m perfectplay.coins.classic`. It uses nothing else from the package.
"""

import sys

MAX = 1000  # The most coins. The table has about a quarter of the square of this many cells.

Table = dict[tuple[int, int], int]


def worth(c: list[int], V: Table, i: int, j: int) -> tuple[int, int]:
    """Return what the mover gets from coins i..j by taking the left one, and by the right one."""
    if j == i + 1:
        return c[i], c[j]
    # Whichever end we take, the opponent leaves us the worse of two shorter rows.
    left = c[i] + min(V[i + 2, j], V[i + 1, j - 1])
    right = c[j] + min(V[i + 1, j - 1], V[i, j - 2])
    return left, right


def fill(c: list[int]) -> Table:
    """Return V for the coins c[1..n], where n is even and c[0] is unused.

    V[i, j] is the most that the mover can be sure of from coins i..j. The first player only ever
    faces rows of even length, so those are all that is filled, from the diagonal (i, i+1) on.
    """
    n = len(c) - 1
    V: Table = {}
    for length in range(2, n + 1, 2):
        for i in range(1, n - length + 2):
            j = i + length - 1
            V[i, j] = max(worth(c, V, i, j))
    return V


def ask_coins() -> list[int]:
    """Ask for a count and then a row until both are valid, and return the row as c[1..n]."""
    while (count := input("Number of coins: ").strip()) not in map(str, range(2, MAX + 1, 2)):
        print(f"The number must be even, from 2 to {MAX}.", file=sys.stderr)
    while True:
        words = input("Their values: ").split()
        if len(words) == int(count) and all(w.isdecimal() and len(w) < 100 for w in words):
            return [0, *map(int, words)]
        print(f"Type {count} whole numbers, 0 or more, with spaces between.", file=sys.stderr)


def user_takes_left() -> bool:
    """Ask for an end until the user types one, and say whether it is the left."""
    while (end := input("Your end (l or r): ").strip().lower()) not in ("l", "r", "left", "right"):
        print("Type l for the left end, or r for the right.", file=sys.stderr)
    return end[0] == "l"


def main() -> None:
    """Ask for a row, print the first player's total, and play the user, who moves second."""
    c = ask_coins()
    V, i, j = fill(c), 1, len(c) - 1
    print(f"The first player gets {V[i, j]}.")
    totals = {"The computer": 0, "You": 0}
    while i <= j:
        print(*c[i : j + 1])
        if (j - i) % 2:
            left, right = worth(c, V, i, j)
            player, takes_left = "The computer", left >= right
        else:
            player, takes_left = "You", i == j or user_takes_left()
        coin = c[i] if takes_left else c[j]
        i, j = (i + 1, j) if takes_left else (i, j - 1)
        totals[player] += coin
        print(f"{player} took {coin} from the {'left' if takes_left else 'right'}.")
    print(f"The computer has {totals['The computer']}, and you have {totals['You']}.")


if __name__ == "__main__":
    try:
        main()
        sys.stdout.flush()
    except (EOFError, KeyboardInterrupt):
        print("\nGame left unfinished.", file=sys.stderr)
    except BrokenPipeError:
        sys.stdout = None  # Nobody is reading, so Python must not flush it on the way out.
