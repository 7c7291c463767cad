"""The few SVG elements that the drawings are made of, and their colours. Lengths are in points."""

import math
from collections.abc import Iterable, Sequence
from html import escape

Point = tuple[float, float]

# The first is built into Typst, which makes the PDF and PNG files. The rest are about as wide.
FONTS = "'Libertinus Serif', 'Times New Roman', 'Liberation Serif', Times, serif"
# A browser with none of them may take a far wider serif. This scales it to the same width.
SAME_WIDTH = "font-size-adjust: ch-width 0.5"

INK, GREY, FAINT, PAPER = "#1f2328", "#6b7280", "#d5d9df", "#ffffff"
CHOCOLATE, CREAM, POISON_GREEN = "#7b4a2d", "#f1e4d3", "#b5dd52"
# Blue and orange stay apart for colour-blind readers.
BLUE, PALE_BLUE = "#14599e", "#e8f1fb"
ORANGE, PALE_ORANGE = "#b4470b", "#fdeedd"
GOLD, PALE_GOLD = "#c99700", "#fff3c4"

MARGIN = 8.0
ARROW = 6.0


class Drawing(str):
    """The text of a whole SVG picture, which a notebook shows as the picture."""

    __slots__ = ()

    def _repr_svg_(self) -> str:
        """Give a notebook the plain text."""
        return str(self)


def _value(value: object) -> str:
    """Write the value of an attribute."""
    return f"{value:.2f}".rstrip("0").rstrip(".") if isinstance(value, float) else str(value)


def element(name: str, inner: str = "", /, **attributes: object) -> str:
    """Return an element around the markup `inner`. `_` in an attribute's name stands for `-`."""
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{escape(_value(value))}"'
        for key, value in attributes.items()
        if value is not None
    )
    return f"<{name}{written}>{inner}</{name}>" if inner else f"<{name}{written}/>"


def group(parts: Iterable[str], title: str = "", **attributes: object) -> str:
    """Group `parts`, with a `title` for tooltips and screen readers."""
    heading = element("title", escape(title)) if title else ""
    return element("g", heading + "".join(parts), **attributes)


def rect(x: float, y: float, width: float, height: float, fill: str, **more: object) -> str:
    """Return a rectangle with its top left corner at (x, y)."""
    return element("rect", x=x, y=y, width=width, height=height, fill=fill, **more)


def text(
    x: float,
    y: float,
    words: str,
    size: float,
    fill: str = INK,
    anchor: str = "middle",
    **more: object,
) -> str:
    """Return one line of plain text, whose middle is at the height `y`."""
    place = {"x": x, "y": y + 0.3 * size, "text_anchor": anchor}
    return element("text", escape(words), **place, font_size=size, fill=fill, **more)


def text_width(words: str, size: float) -> float:
    """Return a width that holds `words` in any of FONTS, without needing to open one."""
    return size * sum(0.32 if letter in " (),.:;fijlrt" else 0.55 for letter in words)


def _pairs(points: Iterable[Point]) -> str:
    """Write points as a path or a polygon takes them."""
    return " ".join(f"{_value(x)},{_value(y)}" for x, y in points)


def curve(points: Sequence[Point], colour: str, width: float) -> str:
    """Return a run of cubic curves: a first point, and then three more for each curve."""
    path = f"M{_pairs(points[:1])}C{_pairs(points[1:])}"
    return element("path", d=path, fill="none", stroke=colour, stroke_width=width)


def straight(start: Point, end: Point) -> list[Point]:
    """Return the points of a `curve` that is a straight line."""
    return [start, start, end, end]


def arrow(points: Sequence[Point], tip: Point, colour: str, width: float) -> str:
    """Return a `curve` with a head that runs from its last point to `tip`."""
    x, y = points[-1]
    scale = (1.6 + 0.9 * width) / math.dist((x, y), tip)
    across, down = (tip[1] - y) * scale, (x - tip[0]) * scale
    head = _pairs([tip, (x + across, y + down), (x - across, y - down)])
    return curve(points, colour, width) + element("polygon", points=head, fill=colour)


def legend(entries: Sequence[tuple[str, str]], top: float, room: float) -> tuple[str, Point]:
    """Set out (sample, meaning) pairs from `top` down, in lines at most `room` wide if they fit.

    A sample is markup within 22 by 12 points. Returns the markup and its bottom right corner.
    """
    parts, x, y, right = [], 0.0, top, 0.0
    for sample, meaning in entries:
        width = 27 + text_width(meaning, 10)
        if x and x + width > room:
            x, y = 0.0, y + 17
        words = text(27, 6, meaning, 10, anchor="start")
        parts.append(group([sample, words], transform=f"translate({_pairs([(x, y)])})"))
        right = max(right, x + width)
        x += width + 10
    return group(parts, class_="legend"), (right, y + 12)


def document(parts: Iterable[str], width: float, height: float, title: str) -> Drawing:
    """Return a whole drawing on white, with a margin round the `width` by `height` it fills."""
    wide, high = math.ceil(width + 2 * MARGIN), math.ceil(height + 2 * MARGIN)
    lines = ["", element("title", escape(title)), rect(-MARGIN, -MARGIN, wide, high, PAPER)]
    markup = element(
        "svg",
        "\n".join([*lines, *parts, ""]),
        xmlns="http://www.w3.org/2000/svg",
        width=f"{wide}pt",
        height=f"{high}pt",
        viewBox=f"{-MARGIN:g} {-MARGIN:g} {wide} {high}",
        font_family=FONTS,
        style=SAME_WIDTH,
        role="img",
    )
    return Drawing(markup)
