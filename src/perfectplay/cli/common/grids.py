"""A grid of cells, written as aligned text, Markdown or LaTeX. The first row is the header."""

from collections.abc import Sequence

from perfectplay.prose import aligned, padded

Grid = Sequence[Sequence[str]]


def as_text(grid: Grid) -> str:
    """Write the grid in columns, for a terminal."""
    return aligned(grid, right=True)


def as_markdown(grid: Grid) -> str:
    """Write the grid as a Markdown table. The cells are Markdown already."""
    header, *body = padded(grid, right=True, least=3)
    rule = ["-" * (len(cell) - 1) + ":" for cell in header]
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, rule, *body])


def as_latex(grid: Grid) -> str:
    """Write the grid as a `tabular` that needs no package. The cells are LaTeX already."""
    header, *body = (" & ".join(row) + r" \\" for row in padded(grid, right=True))
    columns = "r|" + "r" * (len(grid[0]) - 1)
    return "\n".join(
        [rf"\begin{{tabular}}{{{columns}}}", header, r"\hline", *body, r"\end{tabular}"]
    )
