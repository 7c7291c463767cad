"""From the lines of a drawn board to a grid: a string for each row, a symbol for each square."""

import re
from itertools import pairwise
from string import ascii_uppercase

from perfectplay.chomp.notation import TIMES
from perfectplay.tables.lines import Line

USUAL_LETTERS = frozenset("XOPW")
GAP = " "  # The symbol of a square where nothing is drawn.

_WORDS = {"true": "1", "false": "0", "1.0": "1", "0.0": "0", "1.": "1", "0.": "0", "-1": "*"}
WORD = re.compile(rf"(?i)(?<![^\s,;\[])(?:{'|'.join(map(re.escape, _WORDS))})(?![^\s,;\]])")
_NUMPY_ROW = re.compile(r"[\s\[]*(?:[01]\.\s*)+\][\s\],]*")
_BORDER = re.compile(
    r"\s*(?:\+(?:[-=]+\+)+|[\u2500-\u257f]{3,}|\|(?: ?:?-{3,}:? ?\|)+|[][{}()]+,?;?)\s*"
)
_DOUBLED = re.compile(r"(?: *(\S)\1(?!\S))+")
_BAR = re.compile(rf"\d\s*{TIMES}\s*\d")
_LABEL = re.compile(r"\s*(\d+|[A-Za-z])(\s*[:|,;)]|\t| )")


def _bare(text: str) -> str:
    """Return a line without the brackets, quotes and words of a program's list."""
    text = text.replace("\ufe0f", "").replace("[ ]", " □ ").replace("[]", "□")
    if re.search(r"(?i)[e-]|\.0", text) or _NUMPY_ROW.fullmatch(text):
        text = WORD.sub(lambda word: _WORDS[word[0].lower()].rjust(len(word[0])), text)
    text = re.sub(r"""[][(){}"']""", " ", re.sub(r"[│┃║]", "|", text)).rstrip(" \t,;|")
    return re.sub(r"^\s*\|", "", text)


def is_whole_board(line: Line) -> bool:
    """Say whether `line` has several rows, in a way that no single row is written."""
    return bool(re.fullmatch(r"\s*[\[{(]{2}.*[]})]{2}[\s,;]*|[^/#\s,;]++/[^\s,;]+\s*", line.text))


def split_rows(line: Line) -> list[Line]:
    """Return the rows of a board that is written on one line, as in `[[1,1],[1,0]]` or `*X/X`."""
    text = line.text.strip().rstrip(";")
    if re.match(r"[\[{(]\s*[\[{(]", text):
        parts = re.split(r"(?<=[]})])\s*,?\s*(?=[\[{(])", text)
    elif re.search(r"/|\\n", text):
        parts = re.split(r"/|\\n", text)
    elif re.match(r"\[?(?:\d(?:[ ,]+\d)+|[^\d\s,;|\[]{2,}) *[;|]", text):
        parts = re.split(r"[;|]", text)  # As in MATLAB.
    else:
        words = text.strip("[] ").replace(",", " ").split()
        packed = any(len(word.strip("\"'")) > 1 for word in words) and not re.search(r"\d", text)
        parts = words if packed and text.count("[") < 2 else [text]
    return [Line(line.number, part.strip()) for part in parts]


def _is_a_count(words: list[str]) -> bool:
    """Say whether `words` are 0, 1, 2 and so on, or 1, 2, 3, or A, B, C."""
    counts = ([str(first + step) for step in range(len(words))] for first in (0, 1))
    return words in counts or list(map(str.upper, words)) == list(ascii_uppercase[: len(words)])


def _is_ruler(text: str, others: list[str]) -> bool:
    """Say whether `text` numbers the columns of the `others`."""
    words = re.split(r"[\s,;|]+", text.strip(" \t,;|"))
    if not others or not _is_a_count(words):
        return False
    if len(words) > 2 or words[-1] == "2":
        return True
    # A shorter one may be a row of 0s and 1s, or of As and Bs.
    if len(words) == 1:
        return all(re.match(r"\s*\d+\s+[^\d\s|]", other) for other in others)
    return text[0] in " \t,;" or not set(words) & set("".join(others))


def _without_numbers(texts: list[str]) -> list[str]:
    """Return the lines without the numbers of their columns and of their rows, if they have any."""
    ruler = ""
    for at in (0, len(texts) - 1):
        if _is_ruler(texts[at], others := texts[:at] + texts[at + 1 :]):
            ruler, texts = texts[at], others
            break
    labels = [label for text in texts if (label := _LABEL.match(text + " "))]
    names = [label[1] for label in labels]
    if len(labels) < len(texts) or not (_is_a_count(names) or _is_a_count(names[::-1])):
        return texts
    rest = [text[label.end() :] for text, label in zip(texts, labels, strict=True)]
    if not any(map(str.strip, rest)):
        return texts
    if all(":" in label[2] for label in labels):
        return rest
    drawn = "".join(rest)
    if names[0].isdecimal() and _has_symbols(drawn) and (ruler or not re.search(r"\d", drawn)):
        return rest
    widths = [len(re.findall(r"[^\s,;|]+", text)) for text in (ruler, *texts)]
    return rest if ruler and max(widths[1:]) > widths[0] else texts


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
    if " " in texts[0].strip() and all(map(_DOUBLED.fullmatch, texts)):
        return [text.replace(" ", "")[::2] for text in texts]  # Squares two symbols wide.
    packed = any(re.search(r"\S\S", text) for text in texts)
    rows = [text.strip() for text in texts] if packed else _spaced(texts)
    # Indenting means nothing, unless it lines the rows up at the right.
    if len({len(text) for text in texts}) == 1:
        return [row.rjust(max(map(len, rows))) for row in rows]
    return rows


def _without_frame(lines: list[Line]) -> list[Line]:
    """Return `lines` without those that frame the board or part its rows."""
    kept = [line for line in lines if "[]" in line.text or not _BORDER.fullmatch(line.text)]
    rules = {line for line in kept if re.fullmatch(r"\s*(?:[-+_]{3,}|={3,})\s*", line.text)}
    rest = "".join(line.text for line in kept if line not in rules)
    # A line of dashes is an eaten row, unless bars part the squares.
    is_frame = "|" in rest or (rest and "=" not in rest and all("=" in text for _, text in rules))
    return [line for line in kept if line not in rules] if is_frame else kept


def grid_of(lines: list[Line]) -> list[str] | None:
    """Return the grid that `lines` draw, or None if they are not made of single symbols."""
    texts = [_bare(line.text) for line in _without_frame(lines)]
    if not any(map(str.strip, texts)) or any(_BAR.fullmatch(text.strip()) for text in texts):
        return None
    grid = _rows(_without_numbers(texts))
    # Where eaten squares are left out, or a phone began each row with one, capitals mean nothing.
    if grid and (len(set(map(len, grid))) > 1 or all(row == row.capitalize() for row in grid)):
        return [row.upper() for row in grid]
    return grid


def looks_drawn(grid: list[str], lines: list[Line]) -> bool:
    """Say whether `grid` is hardly words or numbers. It may still be all 0s and 1s."""
    if any(re.fullmatch(rf"\W*\d+\s*{TIMES}\s*\d+\W*", line.text) for line in lines):
        return False
    symbols = set().union(*grid)
    letters = {symbol.upper() for symbol in symbols if symbol.isalpha()} - USUAL_LETTERS
    digits = set(filter(str.isnumeric, symbols))
    if len(grid) == 1:
        return not letters and (not digits or (digits <= set("01") and grid[0][0] in "*#PXpx"))
    return digits <= set("01") and len(letters) <= 3 and all(row.strip() for row in grid[:1])


def is_binary(grid: list[str]) -> bool:
    """Say whether `grid` has only 0s and 1s, so that its lines may be row lengths too."""
    return set().union(*grid) <= {"0", "1", GAP}
