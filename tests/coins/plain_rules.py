"""Every variant stated plainly, sharing no code with the package, for `game.solve` to solve."""

from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product

from perfectplay import game

NAMES = ("take", "ends", "circle", "first", "against")
STYLES = ("perfect", "greedy")
EVERY = [
    dict(zip(NAMES, each, strict=True))
    for each in product((1, 2, 3, "any"), ("both", "left"), (False, True), STYLES, STYLES)
    if each[1:3] != ("left", True)
]


def named(rules):
    return "-".join(map(str, rules.values()))


def flags(rules):
    words = ["--circle"] * rules.get("circle", False)
    return words + [f"--{name}={value}" for name, value in rules.items() if name != "circle"]


@dataclass(frozen=True)
class Plain:
    """`first` is the style of the player to move, and `margin` is their lead so far."""

    coins: tuple
    take: int | str = 1
    ends: str = "both"
    circle: bool = False
    first: str = "perfect"
    against: str = "perfect"
    margin: Fraction = 0

    @property
    def is_over(self):
        return not self.coins

    def options(self):
        """For each move, the coins that it takes and the row that it leaves."""
        coins, n, found = self.coins, len(self.coins), {}
        sizes = [k for k in range(1, n + 1) if self.take == "any" or k <= self.take]
        if self.circle:
            for at, k in product(range(n), sizes):
                turned = coins[at:] + coins[:at]
                name = f"places {at + 1}-{(at + k - 1) % n + 1}" if k > 1 else f"place {at + 1}"
                if k < n or at == 0:
                    found[name] = turned[:k], turned[k:]
            return found
        for side, k in product(["left", "right"][: 1 + (self.ends == "both")], sizes):
            parts = (coins[:k], coins[k:]) if side == "left" else (coins[n - k :], coins[: n - k])
            found[side if self.take == 1 else f"{side} {k}"] = parts
        return found

    def moves(self):
        options = self.options()
        if self.first == "greedy":
            return [max(options, key=lambda move: sum(options[move][0]))]
        return list(options)

    def after(self, move):
        taken, rest = self.options()[move]
        swapped = {"first": self.against, "against": self.first}
        return replace(self, coins=rest, circle=False, margin=-self.margin - sum(taken), **swapped)


def plain(coins, rules):
    return Plain(
        tuple(each if isinstance(each, int) else Fraction(each) for each in coins), **rules
    )


def solved(coins, rules):
    """What the first player gets, and the best moves."""
    state = plain(coins, rules)
    solution = game.solve(state)
    return Fraction(sum(state.coins) + solution.value, 2), solution.best_moves
