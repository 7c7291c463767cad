"""How solutions and the table V look in the terminal."""

from collections.abc import Iterator, Sequence

from perfectplay.cli.common.grids import as_latex, as_markdown, as_text
from perfectplay.cli.common.options import Format
from perfectplay.coins import Cell, Row, Solution, Table, format_number
from perfectplay.coins.row import Side, play_out

_PLAYERS = ("first", "second")


def name_moves(row: Row, sides: Sequence[Side]) -> str:
    """Name the ends `sides` with their coins, as in "left (3) or right (1)"."""
    return " or ".join(f"{side} ({format_number(row.end(side))})" for side in sides)


def _winner(solution: Solution) -> str:
    """Say who wins."""
    if solution.first == solution.second:
        return "It is a tie"
    return f"The {_PLAYERS[solution.second > solution.first]} player wins"


def solution_lines(row: Row, solution: Solution, greedy: bool) -> Iterator[str]:
    """Yield the answer for one `row`, and its game if it has one. `greedy` is the opponent."""
    yield f"Coins: {row}"
    yield f"First player: {format_number(solution.first)}"
    yield f"Second player{' (greedy)' if greedy else ''}: {format_number(solution.second)}"
    yield f"{_winner(solution)}."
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

    # The opening moves set the widths, and a later, longer number widens its column from there.
    moves = cells()
    opening = [move for _, move in zip(range(10_000), moves, strict=False)]
    widths = [max(map(len, column)) for column in zip(*opening, strict=True)]
    for part in (opening, moves):
        for move in part:
            widths = list(map(max, widths, map(len, move)))
            yield "  ".join(map(str.rjust, move, widths))


def solution_summary(row: Row, solution: Solution) -> str:
    """Write the answer for one `row` on one line."""
    totals = f"first {format_number(solution.first)}, second {format_number(solution.second)}"
    game = "" if solution.line is None else f"; line {solution.line}"
    return f"{row}: {totals}; {_winner(solution).lower()}; best {' or '.join(solution.best)}{game}"


def table_text(table: Table, form: Format) -> str:
    """Write the table in any format but JSON. CSV holds bare numbers; the others mark the game."""
    plain, marked, corner = {
        Format.text: ("{} ", "{}*", "i\\j"),
        Format.csv: ("{}", "{}", "i"),
        Format.markdown: ("{}", "**{}**", "i \\ j"),
        Format.latex: ("${}$", r"$\mathbf{{{}}}$", r"$i \backslash j$"),
    }[form]
    path = set(table.path())
    grid = [[corner, *(plain.format(j + 1) for j in range(len(table.coins)))]]
    for i, values in enumerate(table.rows(), start=1):
        cells = (
            ""
            if value is None
            else (marked if (i, j) in path else plain).format(format_number(value))
            for j, value in enumerate(values, start=1)
        )
        grid.append([str(i), *cells])
    if form is Format.csv:
        return "\n".join(map(",".join, grid))
    if form is not Format.text:
        return as_markdown(grid) if form is Format.markdown else as_latex(grid)
    grid.insert(1, ["coin", *(plain.format(format_number(coin)) for coin in table.coins)])
    legend = "V(i,j) is the most that the mover can get from coins i..j; * marks a perfect game."
    return f"{as_text(grid)}\n\n{legend}"


def cell_text(table: Table, cell: Cell) -> str:
    """Write out the sum of one `cell`, a step a line, and the cells that it depends on."""
    name = f"V({cell.i},{cell.j})"
    lines = [f"{name} = " + f"\n{' ' * len(name)} = ".join(cell.steps), ""]
    if not cell.sources:
        return "\n".join([*lines, "It is on a starting diagonal, and depends on no other cell."])
    reasons = ("both take left", "one takes each end", "both take right")
    lines.append("It depends on:")
    for (i, j), reason in zip(cell.sources, reasons, strict=True):
        lines.append(f"  V({i},{j}) = {format_number(table[i, j])}, reached when {reason}")
    return "\n".join(lines)
