"""Pictures of a poset: its Hasse diagram, or a box as its layers."""

from collections.abc import Iterable

from perfectplay.draw import svg
from perfectplay.draw.poset.diagram import hasse, hasse_parts
from perfectplay.draw.poset.layers import layer_parts
from perfectplay.errors import TooLargeError
from perfectplay.poset.displays import layers
from perfectplay.poset.explainer import verdict, winning
from perfectplay.poset.notation import PositionLike, playable
from perfectplay.poset.position import Position
from perfectplay.poset.solution import Solution
from perfectplay.prose import capital

_CAPTION_LETTERS = 70


def poset_svg(shown: "PositionLike | Solution", *, diagram: bool = False) -> str:
    """Draw a position, or a solution with its winning moves marked.

    A box is drawn as its layers, unless its Hasse `diagram` is asked for.
    """
    if isinstance(shown, Solution):
        position, wins = shown.position, shown.winning_moves
        caption = [verdict(position, bool(wins)), winning(wins)]
    else:
        position, wins = playable(shown), ()
        caption = [capital(position.title)]
    if not diagram and (cut := layers(position)):
        parts, (width, height) = layer_parts(cut, position.poset.poison, wins)
        caption += ["Cells count from 0; i is the row, and j the column."]
    else:
        parts, (width, height) = hasse_parts(hasse(position), wins)
    for line in _wrapped(caption, max(_CAPTION_LETTERS, int(width / 5.5))):
        parts.append(svg.text(0, height + 16, line, 10, anchor="start"))
        width, height = max(width, svg.text_width(line, 10)), height + 14
    return svg.document(parts, width, height + 8, capital(position.title))


def _wrapped(sentences: Iterable[str], letters: int) -> list[str]:
    """Break each of `sentences` into lines of at most so many `letters`."""
    from textwrap import wrap

    return [line for each in sentences for line in wrap(each, letters, break_on_hyphens=False)]


def shown_svg(shown: Position | Solution) -> str | None:
    """Draw for a notebook, which shows text in place of what is too large to draw."""
    try:
        return poset_svg(shown)
    except TooLargeError:
        return None
