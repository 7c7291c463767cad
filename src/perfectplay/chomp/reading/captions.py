"""Telling the rows of a drawn board from the words and the code around them."""

import re
from itertools import takewhile

from perfectplay.chomp.reading.drawings import USUAL_LETTERS, WORD, grid_of, is_binary, looks_drawn
from perfectplay.errors import InputError
from perfectplay.tables.lines import Line

# A poison, some chocolate and then some eaten squares, each a letter.
_RUNS = re.compile(r"[OXW]?(.)\1*+(.)?\2*+|.(.)\3++(.)?\4*+", re.IGNORECASE)
_CODE = re.compile(
    r"^\s*(?:[A-Za-z_][\w<>:\[\] ]*=\s*)?(?:(?:np\.|numpy\.)?array\(|new \w+[\[\]]+\s*)?(?=[\[{(])"
    r"|, dtype=\w+\)\s*$|^\s*(?i:row) ?\d+ ?:"
)
_SIZE = re.compile(r"\s*(\d{1,9})(?:(\s+|\s*[xX×]\s*)(\d{1,9}))?\s*")


def _has_words(text: str) -> bool:
    """Say whether `text` has more letters together than a board in the usual ones has."""
    words = re.findall(r"[^\W\d_]+", WORD.sub("", text).upper())
    return any(len(set(word) - USUAL_LETTERS) > 1 for word in words) or (
        len({word for word in words if len(word) == 1} - USUAL_LETTERS) > 2
    )


def is_prose(line: Line) -> bool:
    """Say whether `line` has a word in it, such as a board's caption does. `PCCEE` is none."""
    row = line.text.strip(" \t,;[]\"'").lstrip("*#@!%☠pP").rstrip(".-_")
    is_row = row.isalpha() and (row.isupper() or row.islower()) and _RUNS.fullmatch(row)
    return not is_row and _has_words(line.text)


def comments_among(lines: list[Line]) -> list[Line]:
    """Return those of `lines` that start with a `#` which is no square, among lines of 0s and 1s.

    There, it can only be the poison, which starts one row of more squares.
    """
    hashed = [line for line in lines if line.text.lstrip().startswith("#")]
    rest = "".join(line.text for line in lines if not line.text.lstrip().startswith("#"))
    if "1" not in rest or re.search(r"[^01\s,;|()\[\]]", rest):
        return []
    is_poison = len(hashed) == 1 and re.fullmatch(r"\s*#[\s,;|]*1[01\s,;|]*", hashed[0].text)
    return [] if is_poison and not re.search(r"[(\[]", rest) else hashed


def drawn_part(line: Line) -> Line:
    """Return `line` without code such as `board =`, a label such as `row 0:`, or a remark."""
    text = _CODE.sub(lambda code: " " * len(code[0]) * ("[" not in code[0]), line.text)
    found = re.search(r"(?<=\S)\s+(?:#|//|<-)([^#]*)$", text)
    return Line(line.number, text[: found.start()] if found and _has_words(found[1]) else text)


def starts_with_size(lines: list[Line]) -> bool:
    """Say whether the first of `lines` is the size of a board that the others draw, as in `3 4`."""
    found = _SIZE.fullmatch(lines[0].text)
    grid = grid_of(lines[1:]) if found and int(found[1]) > 1 else None
    if not found or not grid or len(grid) == 1 or not looks_drawn(grid, lines[1:]):
        return False
    if is_binary(grid) and not (found[2] or "").isspace():
        return False  # Then 3 and 3x4 may be positions of their own.
    sides = [int(side) for side in (found[1], found[3]) if side]
    size = [len(grid), max(map(len, grid))]
    return sides in (size[:1], size, size[::-1])


def check_apart(captions: list[Line], grid: list[str]) -> None:
    """Refuse a caption that starts or ends with a row like those of `grid`, which would be lost."""
    symbols = set("".join(grid).upper())
    starts = {row[:1].upper() for row in grid} - set("#*-=") | {"P"}
    for line in captions:
        if line.text.lstrip().startswith("#") and "#" not in symbols:
            continue
        words = re.findall(r"[^\s,;|]+", line.text.upper())
        first, last = (
            list(takewhile(lambda word: set(word) <= symbols, words[::way])) for way in (1, -1)
        )
        for cells in (first, last[::-1]):
            row = "".join(cells)
            is_number = len(cells) == 1 and row.isdecimal()  # As in Game 10.
            if len(row) > 1 + is_number and row[0] in starts:
                raise InputError(
                    f"Line {line.number} has both words and squares: give the words a line of "
                    "their own."
                )
