"""A grid of cells, written as aligned text, Markdown or LaTeX. The first row is the header."""

from collections.abc import Sequence

Grid = Sequence[Sequence[str]]


def _padded(grid: Grid, least: int = 0) -> list[list[str]]:
    """Right-align every cell to the width of its column, which is at least `least`."""
    widths = [max(least, *map(len, column)) for column in zip(*grid, strict=True)]
    return [[cell.rjust(width) for cell, width in zip(row, widths, strict=True)] for row in grid]


def as_text(grid: Grid) -> str:
    """Write the grid in columns, for a terminal."""
    return "\n".join("  ".join(row).rstrip() for row in _padded(grid))


def as_markdown(grid: Grid) -> str:
    """Write the grid as a Markdown table. The cells are Markdown already."""
    header, *body = _padded(grid, least=3)
    rule = ["-" * (len(cell) - 1) + ":" for cell in header]
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, rule, *body])


def as_latex(grid: Grid) -> str:
    """Write the grid as a `tabular` that needs no package. The cells are LaTeX already."""
    header, *body = (" & ".join(row) + r" \\" for row in _padded(grid))
    columns = "r|" + "r" * (len(grid[0]) - 1)
    return "\n".join(
        [rf"\begin{{tabular}}{{{columns}}}", header, r"\hline", *body, r"\end{tabular}"]
    )
