"""From the lines of a drawn board to a grid: a string for each row, a symbol for each square."""

import re
from itertools import pairwise

from perfectplay.tables.lines import Line

GAP = " "  # The symbol of a square where nothing is drawn.

_WORDS = {"true": "1", "false": "0", "1.0": "1", "0.0": "0", "1.": "1", "0.": "0", "-1": "*"}
_WORD = re.compile(rf"(?i)(?<![^\s,;\[])(?:{'|'.join(map(re.escape, _WORDS))})(?![^\s,;\]])")
_NUMPY_ROW = re.compile(r"[\s\[]*(?:[01]\.\s*)+\][\s\],]*")
_BORDER = re.compile(r"\s*(?:\+[-=+]+\+|[\u2500-\u257f]{3,}|\|(?: ?:?-{3,}:? ?\|)+|[][{}],?;?)\s*")
_BAR = re.compile(r"\d\s*[xX×✕✖]\s*\d")
_LABEL = re.compile(r"\s*(\d+)(?:\s*[:|,;)]|\t| )")
_USUAL_LETTERS = set("XOPW")


def _bare(text: str) -> str:
    """Return a line without the brackets, quotes and words of a program's list."""
    text = text.replace("\ufe0f", "").replace("[ ]", " . ")
    if re.search(r"(?i)[e-]|\.0", text) or _NUMPY_ROW.fullmatch(text):
        text = _WORD.sub(lambda word: _WORDS[word[0].lower()].rjust(len(word[0])), text)
    text = re.sub(r"""[][(){}"']""", " ", re.sub(r"[│┃║]", "|", text)).rstrip(" \t,;|")
    return re.sub(r"^\s*\|", "", text).upper()


def split_rows(line: Line) -> list[Line]:
    """Return the rows of a board that is written on one line, as in `[[1,1],[1,0]]` or `*X/X`."""
    parts = re.split(r"(?<=[]}])\s*,?\s*(?=[\[{])|/|\\n", line.text)
    if len(parts) == 1 or ("]]" not in line.text.replace("}", "]") and "[" in line.text):
        words = line.text.strip("[] ").replace(",", " ").split()
        packed = (
            len(words) > 1 and len(words[0].strip("\"'")) > 1 and not re.search(r"\d", line.text)
        )
        parts = words if packed and line.text.count("[") < 2 else [line.text]
    return [Line(line.number, part.strip()) for part in parts]


def _without_numbers(texts: list[str]) -> list[str]:
    """Return the lines without the numbers of their columns and of their rows, if they have any."""
    ruler = None
    for at in (0, len(texts) - 1):
        words = re.split(r"[\s,;|]+", texts[at].strip(" \t,;|"))
        runs = ([str(first + step) for step in range(len(words))] for first in (0, 1))
        # A lone 1 may be a row of 0s and 1s.
        if len(texts) > 1 and words in runs and (len(words) > 1 or _has_symbols(texts[at - 1])):
            ruler, texts = words, texts[:at] + texts[at + 1 :]
            break
    labels = [label for text in texts if (label := _LABEL.match(text + " "))]
    numbers = [int(label[1][:9]) for label in labels]
    rest = [text[label.end() :] for text, label in zip(texts, labels, strict=False)]
    runs_on = any(
        numbers[::step] == list(range(first, first + len(texts)))
        for first in (0, 1)
        for step in (1, -1)
    )
    if not runs_on or not any(map(str.strip, rest)):
        return texts
    if ruler is None:
        return rest if not any(re.search(r"\d", text) for text in rest) else texts
    widest = max(len(re.findall(r"[^\s,;|]+", text)) for text in texts)
    return rest if widest > len(ruler) or _has_symbols("".join(rest)) else texts


def _has_symbols(text: str) -> bool:
    """Say whether `text` has anything but digits and separators."""
    return bool(re.search(r"[^\d\s,;|]", text))


def _spaced(texts: list[str]) -> list[str]:
    """Return the rows of a board whose symbols stand apart. A double step is an empty square."""
    places = [[found.start() for found in re.finditer(r"\S", text)] for text in texts]
    pitch = min((b - a for row in places for a, b in pairwise(row)), default=1)
    return [
        "".join(
            GAP * ((at - before) // pitch - 1) + text[at]
            for before, at in pairwise([row[0] - pitch, *row] if row else [])
        )
        for text, row in zip(texts, places, strict=True)
    ]


def _rows(texts: list[str]) -> list[str] | None:
    """Return a symbol for each square of each line; None where a cell holds more than one."""
    if any(re.search(r"[,;\t|]", text.strip()) for text in texts):
        if all(text[:1] in ",;\t" for text in texts):
            return _rows([text[1:] for text in texts])  # The empty column at the left of a sheet.
        cells = [[cell.strip() or GAP for cell in re.split(r"[,;\t|]", text)] for text in texts]
        return None if any(len(c) > 1 for row in cells for c in row) else list(map("".join, cells))
    packed = any(re.search(r"\S\S", text) for text in texts)
    rows = [text.strip() for text in texts] if packed else _spaced(texts)
    # Indenting means nothing, unless it lines the rows up at the right.
    if len({len(text) for text in texts}) == 1:
        return [row.rjust(max(map(len, rows))) for row in rows]
    return rows


def grid_of(lines: list[Line]) -> list[str] | None:
    """Return the grid that `lines` draw, or None if they are not made of single symbols."""
    texts = [_bare(line.text) for line in lines if not _BORDER.fullmatch(line.text)]
    if not any(map(str.strip, texts)) or any(_BAR.fullmatch(text.strip()) for text in texts):
        return None
    return _rows(_without_numbers(texts))


def looks_drawn(grid: list[str], lines: list[Line]) -> bool:
    """Say whether `grid` is hardly words or numbers. It may still be all 0s and 1s."""
    if any(re.fullmatch(r"\W*\d+\s*[xX×✕✖]\s*\d+\W*", line.text) for line in lines):
        return False
    symbols = set().union(*grid)
    letters = set(filter(str.isalpha, symbols)) - _USUAL_LETTERS
    digits = set(filter(str.isnumeric, symbols))
    if len(grid) == 1:
        return not letters and (not digits or (digits <= set("01") and grid[0][0] in "*#PX"))
    return digits <= set("01") and len(letters) <= 3 and all(row.strip() for row in grid[:1])


def is_binary(grid: list[str]) -> bool:
    """Say whether `grid` has only 0s and 1s, so that its lines may be row lengths too."""
    return set().union(*grid) <= {"0", "1", GAP}


def is_prose(line: Line) -> bool:
    """Say whether `line` has a word in it, such as a board's caption does."""
    words = re.findall(r"[^\W\d_]+", _WORD.sub("", line.text).upper())
    return any(len(set(word) - _USUAL_LETTERS) > 1 for word in words) or (
        len({word for word in words if len(word) == 1} - _USUAL_LETTERS) > 2
    )


def without_remark(line: Line) -> Line:
    """Return `line` without a comment in words at its end, where it has more than that."""
    found = re.search(r"(?<=\S)\s+(?:#|//)([^#]*)$", line.text)
    is_remark = found and is_prose(Line(line.number, found[1]))
    return Line(line.number, line.text[: found.start()]) if found and is_remark else line
