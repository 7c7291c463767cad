"""From text to the lines that hold values: cleaning it, and setting titles and headers apart."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from perfectplay.coins.reading.number import CURRENCY_SIGN, is_value, unquoted
from perfectplay.coins.units import CHUNK
from perfectplay.errors import InputError, quoted
from perfectplay.files import INVISIBLE
from perfectplay.progress import Progress, unreported

# Unicode's own normal forms would do this too, but they also turn 10² into 102.
_PLAIN = {
    **{code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)},  # Full-width ASCII.
    **dict.fromkeys([0x2010, 0x2011, 0x2012, 0x2013, 0x2212, 0xFE63], ord("-")),
    **dict.fromkeys([0x201C, 0x201D, 0x201E], ord('"')),
    **dict.fromkeys([0x2018, 0x2019], ord("'")),
    **dict.fromkeys([0x060C, 0x3001], ord(",")),
    **dict.fromkeys([0x85, 0x2028, 0x2029], ord("\n")),
    0x061B: ord(";"),
    0x066B: ord("."),
    0x066C: ord("_"),
    **INVISIBLE,
}
_HIDDEN_IN_NUMBER = re.compile(rf"\d[{''.join(map(chr, INVISIBLE))}]+\d")
_COMMENT = re.compile(r"#+(?:\s|$)|//")
_FILLER = re.compile(r"[\s,;]*|```\w*|sep=.|\x1a")
_MISTYPED = re.compile(rf"\s*[-+.(\"']*{CURRENCY_SIGN}?\d[^\s,;]*[\s,;]*")  # As in 1O or 3kg.
_OPEN_QUOTE = re.compile(r'(?:^|[,;\t]) *"(?:[^"]|"")*+$')
_BRACKETS = {"[": "]", "(": ")", "{": "}", '"': '"', "'": "'"}
_SAMPLE = 200  # Lines, and cells of a line, that are enough to show a layout.


class Line(NamedTuple):
    """A line of the input, and its number there, counted from 1."""

    number: int
    text: str


class LineMakeup(NamedTuple):
    """What a line is made of."""

    delimited: bool
    """Whether commas, semicolons or tabs part its cells, as opposed to spaces alone."""
    values: int
    words: int


def clean(text: str) -> str:
    """Return `text` with plain line ends, plain punctuation and no invisible characters."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if text.isascii():
        return text
    if hidden := _HIDDEN_IN_NUMBER.search(text):
        at = hidden.start() + 1
        line, column = text.count("\n", 0, at) + 1, at - text.rfind("\n", 0, at)
        raise InputError(
            f"Line {line}, column {column}: an invisible character stands between two digits; "
            "remove it, or put a space there if they are two coins."
        )
    return text.translate(_PLAIN)


def _numbered(text: str, progress: Progress) -> Iterator[tuple[int, str]]:
    """Yield each line with its number, joining the lines of a quoted cell that holds line ends."""
    # Ctrl-C cannot stop str.split, which takes seconds on millions of lines.
    texts = [found[0] for found in re.finditer(r"(?m)^.*", text)]
    for index, line in enumerate(texts):
        if not index % CHUNK:
            progress(index / len(texts))
        if line.count('"') % 2 and _OPEN_QUOTE.search(line):
            below = texts[index + 1 : index + _SAMPLE]
            more = next((n + 1 for n, later in enumerate(below) if later.count('"') % 2), 0)
            line = " ".join([line, *below[:more]])
            texts[index + 1 : index + 1 + more] = [""] * more
        yield index + 1, line


def content_lines(text: str, notes: list[str], progress: Progress = unreported) -> list[Line]:
    """Return the lines that are not blank or comments, adding to `notes` what is left out."""
    lines, comments, gaps = [], [], []
    for number, line in _numbered(clean(text), progress):
        bare = line.strip()
        if bare[:1].isdecimal():
            lines.append(Line(number, line))
        elif _COMMENT.match(bare):
            comments.append(Line(number, line))
        elif not _FILLER.fullmatch(bare):
            lines.append(Line(number, line))
        elif bare[:1] in (",", ";") and lines:
            gaps.append(Line(number, line))
    note_skipped(comments, "a comment", notes)
    note_skipped([gap for gap in gaps if gap.number < lines[-1].number], "a blank row", notes)
    return lines


def note_skipped(lines: list[Line], kind: str, notes: list[str]) -> None:
    """Add to `notes` that `lines` were skipped, each as a `kind`, naming the first few."""
    for line in lines[:3]:
        notes.append(f"Skipped line {line.number}, {quoted(line.text.strip())}, as {kind}.")
    if len(lines) > 3:
        notes.append(f"Skipped {len(lines) - 3:,} more like that, up to line {lines[-1].number}.")


def makeup_of(line: Line) -> LineMakeup:
    """Count the values and the words at the start of `line`."""
    text = re.sub(rf"[][(){{}}]|{CURRENCY_SIGN}", "", line.text).strip()
    fields = re.split(r"[,;\t]", text, maxsplit=_SAMPLE)[:_SAMPLE]
    values = words = 0
    for field in fields:
        parts = [
            part for part in unquoted(field).split(None, _SAMPLE)[:_SAMPLE] if part.strip("\"'")
        ]
        found = sum(is_value(part.strip("\"'")) for part in parts)
        if len(fields) > 1 and found < len(parts):
            words += 1  # A cell such as "Week 3" is text as a whole.
        else:
            values, words = values + found, words + len(parts) - found
    return LineMakeup(len(fields) > 1, values, words)


def typical_makeup(lines: list[Line]) -> LineMakeup:
    """Return the commonest makeup of the lines with values, and the later one on a tie."""
    makeups = Counter(makeup for makeup in map(makeup_of, lines[_SAMPLE::-1]) if makeup.values)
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
        return [], lines  # Reading them reports the first word.
    start = 0
    while start + 1 < len(lines):
        line, below = lines[start : start + 2]
        makeup = makeup_of(line)
        if line.text.strip() in _BRACKETS:
            break
        if makeup.values:
            if not _is_title(line, below, start == 0, typical):
                break
        elif _MISTYPED.fullmatch(line.text):
            break
        elif line.text.strip() == '""' and makeup_of(below).values:
            break  # An empty cell, where under a title it would be a blank row.
        start += 1
    return lines[:start], lines[start:]


def strip_brackets(lines: list[Line]) -> tuple[list[Line], bool]:
    """Blank out a pair of brackets or quotes around all the `lines`; say whether there was one."""
    opening = lines[0].text.lstrip()[:1]
    closing = _BRACKETS.get(opening)
    last = lines[-1].text.rstrip().rstrip(",;")
    if not closing or not last.endswith(closing) or (len(lines) == 1 and len(last.strip()) == 1):
        return lines, False
    marks = sum(line.text.count(closing) for line in lines)
    if marks != 1 + (opening == closing) or (opening == closing and is_value(last)):
        return lines, False
    inner = [*lines[:-1], Line(lines[-1].number, last[:-1])]
    inner[0] = Line(inner[0].number, inner[0].text.replace(opening, " ", 1))
    return [line for line in inner if line.text.strip()], True
