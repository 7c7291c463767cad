"""The perfect game with the reason for each move, beside two strategies that are not perfect."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from perfectplay.advice import Advice, Remedy
from perfectplay.coins.exact import Number, format_number
from perfectplay.coins.odd_or_even import odd_or_even, place_totals
from perfectplay.coins.players import greedy, perfect
from perfectplay.coins.row import Row, Side, as_row, parse_side
from perfectplay.coins.solver import Solution, final_totals, solve
from perfectplay.errors import TooLargeError
from perfectplay.game import Match, Player, leader
from perfectplay.prose import Block, as_html, as_text, columns

__all__ = ["Explanation", "explain"]

MAX_EXPLAINED_COINS = 1_000  # Each move is judged by solving what is left.
SHOWN_MOVES = 20
_NAMED_COINS = 10  # A longer row is not written out in a sentence.
_PLAYERS = ("first", "second")

PRINCIPLE = (
    "Every coin that the opponent does not get is yours. So the best move is the one that leaves "
    "the opponent the row from which they can get the least."
)
GREEDY_RULE = (
    "The greedy strategy takes the larger end, the left one on a tie, "
    "and never looks at what that uncovers."
)
NO_PLACES = (
    "The odd-or-even strategy, which takes all the coins in odd places or all those in even "
    "places, needs an even number of coins. On an odd row the first player has no such choice."
)


class Trial(NamedTuple):
    """How a strategy does as the first player, against a perfect second player."""

    first: Number
    second: Number
    line: str
    mistake: int | None
    """The number of its first move that costs something, counting both players' moves from 1."""
    text: str


@dataclass(frozen=True)
class Explanation:
    """Why a row ends as it does, and where the simpler strategies go wrong on it."""

    solution: Solution
    greedy: Trial
    odd_or_even: Trial | None
    """None where the number of coins is odd."""
    blocks: tuple[Block, ...]
    abridged: bool = False
    """Whether `all_moves` would give more of the game than this does."""

    @property
    def text(self) -> str:
        """The whole explanation, with each paragraph on one line."""
        return as_text(self.blocks)

    def to_dict(self) -> dict[str, object]:
        """Return the object that `coins explain --json` prints, for `to_json`."""
        trials = {"greedy": self.greedy, "odd_or_even": self.odd_or_even}
        written = {name: trial._asdict() if trial else None for name, trial in trials.items()}
        return {**self.solution.to_dict(), **written, "text": self.text}

    def _repr_html_(self) -> str:
        """Show the explanation in a notebook."""
        return as_html(self.blocks)


def explain(coins: Iterable[object], *, all_moves: bool = False) -> Explanation:
    """Walk through a perfect game on `coins`. A long game is cut short, unless `all_moves`."""
    row = as_row(coins)
    if (count := len(row)) > MAX_EXPLAINED_COINS:
        raise TooLargeError(
            Advice(
                f"An explanation takes at most {MAX_EXPLAINED_COINS:,} coins, and this row has "
                f"{count:,}",
                Remedy("coins.solve()", "gives the game without the reasons"),
            )
        )
    row = Row(row)  # What has been taken already plays no part.
    solution = solve(row, line=True)
    line = solution.line or ""
    by_greed = _trial(row, GREEDY_RULE, greedy)
    by_places = None if count % 2 else _places_trial(row)

    blocks = [Block(verdict(row, solution)), Block(PRINCIPLE)]
    blocks += map(Block, walk(row, line if all_moves else line[:SHOWN_MOVES]))
    if abridged := not all_moves and count > SHOWN_MOVES:
        blocks.append(Block(f"The game goes on to move {count:,}."))
    blocks += [Block(by_greed.text), Block(by_places.text if by_places else NO_PLACES)]
    grid = [["first player", "gets", "opponent gets", "game"]]
    for name, play in (("perfect", solution), ("greedy", by_greed), ("odd-or-even", by_places)):
        if play:
            game = (play.line or "")[:SHOWN_MOVES] + "..." * (count > SHOWN_MOVES)
            grid.append([name, format_number(play.first), format_number(play.second), game])
    return Explanation(solution, by_greed, by_places, (*blocks, columns(grid)), abridged)


def result(solution: Solution) -> str:
    """Say who wins, as words for the middle of a sentence."""
    seat = leader(solution.first, solution.second)
    return "it is a tie" if seat is None else f"the {_PLAYERS[seat]} player wins"


def verdict(row: Row, solution: Solution) -> str:
    """Say how `row` ends with perfect play."""
    first, second = format_number(solution.first), format_number(solution.second)
    return (
        f"With perfect play on {row}, the first player gets {first} and the second {second}, "
        f"so {result(solution)}."
    )


def walk(row: Row, line: str) -> list[str]:
    """Give each move of the perfect game `line`, a string of L and R, with its reason."""
    sentences = []
    for number, side in enumerate(map(parse_side, line), start=1):
        taken, after = _coin(row, side), row.after(side)
        sentences.append(
            f"Move {number}: the {_PLAYERS[row.seat]} player takes {taken}, for a total of "
            f"{format_number(after.taken[row.seat])}. {reason(row, side)}"
        )
        row = after
    return sentences


def reason(row: Row, side: Side) -> str:
    """Weigh taking the end `side` against taking the other, by what each leaves the opponent."""
    if len(row) == 1:
        return "It is the last coin."
    left, other = row.after(side), row.after("right" if side == "left" else "left")
    worth, otherwise = (format_number(solve(rest).first) for rest in (left, other))
    if len(row) == 2:
        return f"That leaves the opponent the {worth}" + (
            ", and the two coins are equal." if worth == otherwise else f" and not the {otherwise}."
        )
    as_good = "just the same" if worth == otherwise else otherwise
    if len(left) > _NAMED_COINS:
        return f"The opponent can then get {worth}; after the other end, they could get {as_good}."
    return (
        f"That leaves {left}, from which the opponent can get {worth}; "
        f"the other end would leave {other}, from which they could get {as_good}."
    )


def _coin(row: Row, side: Side) -> str:
    """Name the coin at one end."""
    return f"the {format_number(row.end(side))}" + f" on the {side}" * (len(row) > 1)


def _trial(start: Row, rule: str, player: Player[Row, Side]) -> Trial:
    """Let `player` open against perfect play. Its text is `rule`, and then how it fares."""
    match: Match[Row, Side] = Match(start)
    line = "".join(side[0].upper() for _, side in match.run(player, perfect))
    first, second = match.state.taken
    best = solve(start).first
    text = f"{rule} Moving first against a perfect opponent, it gets {format_number(first)}"
    if first == best:
        return Trial(first, second, line, None, f"{text}, which is as much as perfect play.")
    turn = next(
        turn
        for turn in range(0, len(line), 2)
        if final_totals(match.states[turn])[match.moves[turn]][0] < best
    )
    row, side = match.states[turn], match.moves[turn]
    text += (
        f" and not {format_number(best)}. It first goes wrong at move {turn + 1}, "
        f"where it takes {_coin(row, side)}. {reason(row, side)}"
    )
    return Trial(first, second, line, turn + 1, text)


def _places_trial(row: Row) -> Trial:
    """Try the odd-or-even strategy on an even `row`."""
    odd, even = place_totals(row)
    rule = (
        "The odd-or-even strategy numbers the places from 1. An even row has one end in an odd "
        "place and one in an even place, and taking either kind leaves the opponent two ends of "
        "the other. So the first player can have all the odd places, here worth "
        f"{format_number(odd)}, or all the even ones, worth {format_number(even)}, and never "
        f"loses. The strategy picks the {'even' if even > odd else 'odd'} ones and sticks to them."
    )
    return _trial(row, rule, odd_or_even(row))
