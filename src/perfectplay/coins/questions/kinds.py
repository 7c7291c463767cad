"""The questions `total`, `move` and `table`."""

from collections.abc import Iterator
from itertools import islice
from random import Random

from perfectplay.coins.exact import format_number
from perfectplay.coins.game import CoinsGame
from perfectplay.coins.questions.rows import best_total, worth_asking
from perfectplay.coins.questions.spelling import named_end, read_cells, read_total, written
from perfectplay.coins.row import SIDES, Row
from perfectplay.coins.tabulation import Table
from perfectplay.questions import BestMove, Blank, Grid, Kind, Part, Words


def _cells(table: Table) -> dict[tuple[int, int], str]:
    """Return the cells of V, row by row."""
    return {place: written(format_number(table[place])) for place in sorted(table.order())}


def _grid(table: Table) -> Grid:
    """Return V with a blank for each cell."""
    cells, places = _cells(table), range(1, len(table.coins) + 1)
    rows: list[list[Part]] = [["`V`", *(f"`j = {j}`" for j in places)]]
    for i in places:
        blanks = (Blank((cells[i, j],), numeric=True) if i <= j else "" for j in places)
        rows.append([f"`i = {i}`", *blanks])
    return Grid(rows)


def _last_cell(table: Table) -> str:
    """Write out the sum for the whole row."""
    cell = table.cell(1, len(table.coins))
    steps = (step.replace(" ", "\N{NO-BREAK SPACE}") for step in cell.steps[1:])
    return f"`V({cell.i},{cell.j}) = {' = '.join(steps)}`"


class _OnARow(Kind[CoinsGame]):
    """What the kinds share: their rows, and the table V as their working."""

    zoom = 1.1

    def candidates(self, level: str, rng: Random) -> Iterator[Row]:
        """Yield random rows that suit the level."""
        return worth_asking(level, rng, self.game)

    def solution(self, game: CoinsGame, words: Words) -> list[Part]:
        """Give the table V, and how its last cell comes about."""
        table = Table(game.start)
        return [words["working"], _grid(table), _last_cell(table)]


class Total(_OnARow):
    """Asks what the first player gets."""

    name = "total"
    per_sheet = 2

    def answers(self, game: CoinsGame) -> list[str]:
        """Return the first player's total."""
        return [written(format_number(best_total(game)))]

    def read(self, game: CoinsGame, text: str) -> str:
        """Read a number."""
        return read_total(text)

    def mistake(self, game: CoinsGame, answer: str) -> str:
        """Give the right total, and the move that starts towards it."""
        end = game.write_move(game.perfect(game.start))
        return f"The first player gets {self.answers(game)[0]}, not {answer}, by starting {end}."

    def form(self, game: CoinsGame, words: Words) -> Blank:
        """Return one blank for a number."""
        return Blank(tuple(self.answers(game)), numeric=True)


class FirstMove(_OnARow, BestMove[CoinsGame]):
    """Asks which end to take first."""

    name = "move"
    per_sheet = 2

    def respelled(self, game: CoinsGame, text: str) -> str:
        """Find the end in `take the right one`, `rechts`, or the value of the coin there."""
        return named_end(game.start, text)

    def form(self, game: CoinsGame, words: Words) -> Blank:
        """Return a choice between the ends."""
        right = tuple(words[side] for side in self.answers(game))
        return Blank(right, tuple(words[side] for side in SIDES))

    def solution(self, game: CoinsGame, words: Words) -> list[Part]:
        """Give the table V, and what each end leads to."""
        totals = {side: format_number(best_total(game, side)) for side in SIDES}
        return [*super().solution(game, words), words["move_working"].format(**totals)]


class FillTable(_OnARow):
    """Asks for the table V. The answer is its rows from the diagonal on, with `/` between them."""

    name = "table"

    def answers(self, game: CoinsGame) -> list[str]:
        """Return the one right table."""
        return [self._joined(game, list(_cells(Table(game.start)).values()))]

    def _joined(self, game: CoinsGame, numbers: list[str]) -> str:
        """Write the cells of a table, given row by row, as a key does."""
        rest = iter(numbers)
        return " / ".join(" ".join(islice(rest, size)) for size in range(len(game.start), 0, -1))

    def read(self, game: CoinsGame, text: str) -> str:
        """Read the cells."""
        return self._joined(game, read_cells(text, _cells(Table(game.start))))

    def mistake(self, game: CoinsGame, answer: str) -> str:
        """Name the first wrong cell in the order of filling, and count the others."""
        table = Table(game.start)
        cells = _cells(table)
        given = dict(zip(cells, answer.replace("/", "").split(), strict=True))
        (i, j), *others = (place for place in table.order() if given[place] != cells[place])
        more = f", the first of {len(others) + 1} wrong cells" if others else ""
        return f"V({i},{j}) is {cells[i, j]}, not {given[i, j]}{more}."

    def form(self, game: CoinsGame, words: Words) -> Grid:
        """Return the empty table."""
        return _grid(Table(game.start))

    def solution(self, game: CoinsGame, words: Words) -> list[Part]:
        """Give the rule that fills the table, and its last use."""
        rule = "`V(i,j) = max(c(i) + min(V(i+2,j), V(i+1,j−1)), c(j) + min(V(i+1,j−1), V(i,j−2)))`"
        return [words["table_working"], rule, _last_cell(Table(game.start))]
