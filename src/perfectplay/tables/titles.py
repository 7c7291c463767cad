"""Telling the titles and headers of a file of numbers from the lines that hold the numbers."""

import re
from collections import Counter
from typing import NamedTuple

from perfectplay.tables.lines import SAMPLE, Line
from perfectplay.tables.numbers import CURRENCY_SIGN, is_value, unquoted

HEADING = "a title or header"

_MISTYPED = re.compile(rf"\s*[-+.(\"']*{CURRENCY_SIGN}?\d[^\s,;]*[\s,;]*")  # As in 1O or 3kg.
_OPENING_MARKS = ("[", "(", "{", '"', "'")


class LineMakeup(NamedTuple):
    """What a line is made of."""

    delimited: bool
    """Whether commas, semicolons or tabs part its cells, as opposed to spaces alone."""
    values: int
    words: int


def makeup_of(line: Line) -> LineMakeup:
    """Count the values and the words at the start of `line`."""
    text = re.sub(rf"[][(){{}}]|{CURRENCY_SIGN}", "", line.text).strip()
    fields = re.split(r"[,;\t]", text, maxsplit=SAMPLE)[:SAMPLE]
    values = words = 0
    for field in fields:
        parts = [part for part in unquoted(field).split(None, SAMPLE)[:SAMPLE] if part.strip("\"'")]
        found = sum(is_value(part.strip("\"'")) for part in parts)
        if len(fields) > 1 and found < len(parts):
            words += 1  # A cell such as "Week 3" is text as a whole.
        else:
            values, words = values + found, words + len(parts) - found
    return LineMakeup(len(fields) > 1, values, words)


def typical_makeup(lines: list[Line]) -> LineMakeup:
    """Return the commonest makeup of the lines with values, and the later one on a tie."""
    makeups = Counter(makeup for makeup in map(makeup_of, lines[SAMPLE::-1]) if makeup.values)
    return makeups.most_common(1)[0][0] if makeups else LineMakeup(False, 0, 0)


def _is_title(line: Line, below: Line, first: bool, typical: LineMakeup) -> bool:
    """Say whether `line`, which holds a number, is a title such as "Game 2" and not a mistake.

    `first` says that nothing is above it, and `typical` is the makeup of the lines of values.
    """
    makeup = makeup_of(line)
    if makeup.words < makeup.values or (typical.words and makeup.delimited == typical.delimited):
        return False
    if below.number > line.number + 1 or not makeup_of(below).values or ":" in line.text:
        return True
    return first and (makeup.words > makeup.values or line.text.lstrip()[0].isalpha())


def split_heading(lines: list[Line]) -> tuple[list[Line], list[Line]]:
    """Return the titles and headers above the values, and the rest, which is never empty."""
    typical = typical_makeup(lines)
    if not typical.values:
        # Reading them reports the first word, which had better be a 10% than its header.
        start = next((at for at, line in enumerate(lines) if re.match(r"\W*\d", line.text)), 0)
        return lines[:start], lines[start:]
    start = 0
    while start + 1 < len(lines):
        line, below = lines[start : start + 2]
        makeup = makeup_of(line)
        if line.text.strip() in _OPENING_MARKS:
            break
        if makeup.values:
            if not _is_title(line, below, start == 0, typical):
                break
        elif _MISTYPED.fullmatch(line.text):
            break
        start += 1
    return lines[:start], lines[start:]
