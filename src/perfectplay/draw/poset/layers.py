"""A box as its layers, side by side."""

import math
from collections.abc import Collection, Sequence

from perfectplay.draw import svg
from perfectplay.draw.chomp.board import dot, poison_cross
from perfectplay.poset.displays import Layer

_SQUARE, _EDGE, _CAPTION, _GAP = 20.0, 14.0, 18.0, 18.0
_LEAST_ROOM = 560.0  # Layers go on beside one another at least this far.


def _layer(layer: Layer, poison: str | None, wins: Collection[str]) -> list[str]:
    """Draw one layer from the origin, under its caption. A cell that is gone is an outline."""
    top = _CAPTION + _EDGE
    parts = [svg.text(_EDGE, 6, layer.caption, 12, anchor="start")]
    for col in range(len(layer.rows[0])):
        parts.append(svg.text(_EDGE + (col + 0.5) * _SQUARE, top - 8, str(col), 10, svg.GREY))
    for row, squares in enumerate(layer.rows):
        y = top + row * _SQUARE
        parts.append(svg.text(6, y + _SQUARE / 2, str(row), 10, svg.GREY))
        for col, (name, is_there) in enumerate(squares):
            x = _EDGE + col * _SQUARE
            fill = svg.POISON_GREEN if name == poison else svg.CHOCOLATE if is_there else "none"
            edge = None if is_there else svg.FAINT
            parts.append(svg.rect(x + 1, y + 1, _SQUARE - 2, _SQUARE - 2, fill, rx=2, stroke=edge))
            if name == poison:
                parts.append(poison_cross(x, y, _SQUARE))
            if name in wins:
                mark = dot(x + _SQUARE / 2, y + _SQUARE / 2, 0.24 * _SQUARE)
                parts.append(svg.group([mark], name, class_="winning"))
    return parts


def layer_parts(
    layers: Sequence[Layer], poison: str | None, wins: Collection[str]
) -> tuple[list[str], svg.Point]:
    """Return the markup of `layers` with the moves `wins` marked, and its size."""
    last = layers[-1]
    wide = _EDGE + max(len(last.rows[0]) * _SQUARE, svg.text_width(last.caption, 12)) + _GAP
    high = _CAPTION + _EDGE + len(last.rows) * _SQUARE + _GAP
    room = max(_LEAST_ROOM, math.sqrt(len(layers) * wide * high))
    bands = math.ceil(len(layers) / max(1, room // wide))
    band = math.ceil(len(layers) / bands)
    parts = [
        svg.group(
            _layer(layer, poison, wins),
            transform=f"translate({at % band * wide:g},{at // band * high:g})",
        )
        for at, layer in enumerate(layers)
    ]
    return parts, (band * wide - _GAP, math.ceil(len(layers) / band) * high - _GAP)
