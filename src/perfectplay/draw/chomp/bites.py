"""The table of winning bites as a picture: every bar in small, with what its bite eats."""

from perfectplay.chomp.convention import STANDARD, Convention
from perfectplay.chomp.notation import format_bite, format_bites
from perfectplay.chomp.position import Bite, BiteTable
from perfectplay.draw import svg
from perfectplay.draw.chomp.board import dot
from perfectplay.errors import TooLargeError

MAX_TABLE_SIDE, MAX_TABLE_BARS = 120, 2_500

_CELL, _BAR, _LINE, _EDGE = 42.0, 32.0, 11.0, 22.0
_LARGEST_SQUARE = 8.0


def check_table_size(rows: int, cols: int) -> None:
    """Refuse a table that is too large to draw or to typeset."""
    if max(rows, cols) > MAX_TABLE_SIDE or rows * cols > MAX_TABLE_BARS:
        raise TooLargeError(
            f"A {rows}x{cols} table is too large to read on a page: the limit is "
            f"{MAX_TABLE_BARS:,} bars, and {MAX_TABLE_SIDE} a side."
        )


def _frame(x: float, y: float, width: float, height: float) -> str:
    """Draw the mark of a bar that has several winning bites."""
    return svg.rect(x, y, width, height, svg.PALE_GOLD, rx=3, stroke=svg.INK, stroke_width=1.4)


def _bar(
    rows: int,
    cols: int,
    wins: tuple[Bite, ...],
    x: float,
    y: float,
    blank: bool,
    convention: Convention,
) -> str:
    """Draw one bar and its winning bites, in the cell whose top left corner is (x, y)."""
    parts = [_frame(x + 1, y + 1, _CELL - 2, _BAR + len(wins) * _LINE + 6)] * (len(wins) > 1)
    size = min(_LARGEST_SQUARE, _BAR / max(rows, cols))
    width, height = cols * size, rows * size
    left, top = x + (_CELL - width) / 2, y + 4 + _BAR - height
    parts.append(svg.rect(left, top, width, height, svg.CHOCOLATE))
    for row, col in wins:
        start = top if convention.is_upside_down else top + row * size
        eaten = left + col * size, start, width - col * size, height - row * size
        parts.append(svg.rect(*eaten, svg.CREAM))
    parts.append(svg.rect(left, top, width, height, "none", stroke=svg.CHOCOLATE, stroke_width=0.4))
    for row, col in wins:
        level = convention.level(row, rows)
        parts.append(dot(left + (col + 0.5) * size, top + (level + 0.5) * size, 2.2))
    written = [format_bite(bite, convention) for bite in wins]
    for line, words in enumerate(written or ["_____" if blank else "none"]):
        parts.append(svg.text(x + _CELL / 2, y + _BAR + (line + 1) * _LINE, words, 10))
    title = f"{rows}x{cols}" + f": {format_bites(wins, convention) or 'no winning bite'}" * (
        not blank
    )
    return svg.group(parts, title, class_="bar several" if len(wins) > 1 else "bar")


def bites_svg(bites: BiteTable, *, blank: bool = False, convention: Convention = STANDARD) -> str:
    """Draw the result of `chomp.table`, with a frame round each bar that has several bites.

    `blank` draws the bars whole, with a line for each answer.
    """
    rows, cols = max(bites)
    check_table_size(rows, cols)
    bites = dict.fromkeys(bites, ()) if blank else bites
    parts = [svg.text(_EDGE / 2, 6, "m \\ n", 10, svg.GREY, font_style="italic")]
    lefts = {n: _EDGE + (n - 1) * _CELL for n in range(1, cols + 1)}
    parts += (svg.text(x + _CELL / 2, 6, str(n), 12, font_weight=700) for n, x in lefts.items())
    y = 14.0
    for m in range(1, rows + 1):
        parts.append(svg.text(_EDGE / 2, y + _BAR - 4, str(m), 12, font_weight=700))
        parts += (_bar(m, n, bites[m, n], x, y, blank, convention) for n, x in lefts.items())
        y += _BAR + 8 + _LINE * max(1, *(len(bites[m, n]) for n in lefts))
    entries = [
        (dot(11, 6, 3), "winning bite (row,col) of m rows by n columns"),
        (svg.rect(0, 0, 22, 12, svg.CREAM), "what it eats"),
        (_frame(0, 0, 22, 12), "several winning bites"),
    ]
    width = _EDGE + cols * _CELL
    key, (right, bottom) = svg.legend([] if blank else entries, y + 10, width)
    title = f"The winning bites of every bar up to {rows}x{cols}"
    return svg.document([*parts, key], max(width, right), bottom, title)
