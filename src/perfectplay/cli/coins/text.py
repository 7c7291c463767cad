"""How solutions look in the terminal."""

from collections.abc import Iterator, Sequence

from perfectplay.coins import Row, Solution, format_number
from perfectplay.coins.explainer import result
from perfectplay.coins.row import Side, play_out
from perfectplay.prose import capital, padded

_PLAYERS = ("first", "second")


def name_moves(row: Row, sides: Sequence[Side]) -> str:
    """Name the ends `sides` with their coins, as in "left (3) or right (1)"."""
    return " or ".join(f"{side} ({format_number(row.end(side))})" for side in sides)


def solution_lines(row: Row, solution: Solution, greedy: bool) -> Iterator[str]:
    """Yield the answer for one `row`, and its game if it has one. `greedy` is the opponent."""
    yield f"Coins: {row}"
    yield f"First player: {format_number(solution.first)}"
    yield f"Second player{' (greedy)' if greedy else ''}: {format_number(solution.second)}"
    yield f"{capital(result(solution))}."
    yield f"Best first move: {name_moves(row, solution.best)}"
    if solution.line is not None:
        yield ""
        yield from _game_lines(row, solution.line)


def _game_lines(row: Row, line: str) -> Iterator[str]:
    """Yield a line for each move, with running totals, without holding a long game in memory."""

    def cells() -> Iterator[list[str]]:
        """Yield the header and the cells of each move."""
        yield ["Move", "Player", "End", "Coin", "First", "Second"]
        for move, (side, coin, after) in enumerate(play_out(row, line)):
            numbers = map(format_number, (coin, *after.taken))
            yield [str(move + 1), _PLAYERS[move % 2], side, *numbers]

    return map("  ".join, padded(cells(), right=True, sample=10_000))


def solution_summary(row: Row, solution: Solution) -> str:
    """Write the answer for one `row` on one line."""
    totals = f"first {format_number(solution.first)}, second {format_number(solution.second)}"
    game = "" if solution.line is None else f"; line {solution.line}"
    return f"{row}: {totals}; {result(solution)}; best {' or '.join(solution.best)}{game}"
