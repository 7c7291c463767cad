"""Totals, ends and tables as students type them."""

import re
from collections.abc import Mapping
from decimal import Decimal

from perfectplay.coins.row import SIDES, Row
from perfectplay.errors import InputError, quoted
from perfectplay.questions import bare, plain
from perfectplay.tables.numbers import CURRENCY_SIGN

Place = tuple[int, int]

_NUMBER = r"[-+]?\d{1,99}(?:\.\d{1,99})?"
_TOTAL_WORDS = (
    r"total(?: of)?|in|gets?|scores?|points?|coins?|euros?|dollars?"
    r"|totaal(?: van)?|krijgt|haalt|punten|סכום|הסכום|נקודות|ישיג|יקבל"
)
_TOTALS = (
    rf"\(?({_NUMBER})\)?",
    rf"(?:[-+\d\s.()\[\]=]|max|min|[cv])*= ?({_NUMBER})",  # The end of the working,
    rf"({_NUMBER}) ?= ?\d+(?: ?\+ ?\d+)+",  # or its start.
    rf"({_NUMBER}) \(?(?:to|vs\.?|against|tegen) {_NUMBER}\)?",
)

_ENDS = {
    "left": r"l|left(?:most)?|link(?:s|se|er(?:kant|munt)?)|[המ]?שמאל[יה]?|←",
    "right": r"r|right(?:most)?|recht(?:s|se|er(?:kant|munt)?)|[המ]?(?:ימין|ימני|ימינה)|→",
}
_END_WORDS = (
    r"end|side|coin|one|most|hand|value|first|munt|kant|meest|uiteinde|[מה]{0,2}(?:צד|קצה|מטבע)"
)
_MOVE_WORDS = (
    r"ends?|side|coins?|in|off|p|places?|positions?|number|munt(?:en)?|kant|uiteinde|plaats(?:en)?"
    r"|[מה]{0,2}(?:צד|קצה|מטבע|מטבעות|מקום|מקומות)"
)
_NUMBERS = ("one|één|אחד", "two|twee|שני|שניים", "three|drie|שלושה", "four|vier|ארבעה")
_NAMED_CELL = re.compile(rf"v ?[(\[](\d+)(?:, ?|\]\[)(\d+)[)\]] ?[=:] ?({_NUMBER})")


def written(number: str) -> str:
    """Write a number without the sign and the zeros that do not change it."""
    text = format(Decimal(number), "f")
    return text.rstrip("0").rstrip(".") if "." in text else text


def read_total(text: str) -> str:
    """Read a number, perhaps with a currency sign, in a sentence, or in a sum such as `3+8=11`."""
    rest = re.sub(rf"{CURRENCY_SIGN}|,-$", "", bare(text, _TOTAL_WORDS)).strip().replace(",", ".")
    found = next(filter(None, (re.fullmatch(each, rest) for each in _TOTALS)), None)
    if found is None:
        raise InputError(f"{quoted(text)} is not a number.")
    return written(found[1])


def named_end(row: Row, text: str) -> str:
    """Return the end of `row` that `text` names by a word or by its coin, or else `text` itself."""
    named = re.findall(rf"{_NUMBER}|\w+|[←→]", bare(text, _END_WORDS))
    ends = {
        str(side)
        for side in SIDES
        if all(re.fullmatch(_ENDS[side], word) or word == f"{row.end(side)}" for word in named)
    }
    # Alone, 1 or the length of the row could as well be a coin's place as its value.
    is_a_place = (named, ends) in ((["1"], {"right"}), ([str(len(row))], {"left"}))
    return ends.pop() if len(ends) == 1 and not is_a_place else text


def named_move(row: Row, text: str) -> str:
    """Return the first move of a variant, typed as `two coins from the left`, as the game reads it.

    A number counts coins, or in a ring names a place. Text that names no move is returned as it is.
    """
    rest = bare(re.sub(r"(?<=[a-z])(?=\d)|(?<=\d)(?=[a-z])", " ", text), _MOVE_WORDS)
    for number, pattern in enumerate(_NUMBERS, start=1):
        rest = re.sub(rf"\b(?:{pattern})\b", str(number), rest)
    if not row.is_ring:
        for side, pattern in _ENDS.items():
            rest = re.sub(rf"(?<!\w)(?:{pattern})(?!\w)", f" {side} ", rest)
        return " ".join(re.sub(r"[(),:]", " ", rest).split()) or text
    rest = re.sub(r" (?:tot(?: en)?|t/m|through|עד) ", " - ", rest)
    if re.fullmatch(r"\d{1,9}(?:(?:[ ,&]|and|en|\u05d5\u05be?)+\d{1,9})+", rest):
        # The places may be listed one by one, in any order.
        places = sorted(int(place) - 1 for place in re.findall(r"\d+", rest))
        return next((move for move in row.moves() if sorted(row.places(move)) == places), text)
    return rest or text


def read_cells(text: str, right: Mapping[Place, str]) -> list[str]:
    """Read a table whose `right` cells are given row by row, and return its own in that order.

    It may be typed by rows, diagonals or columns, and the order with the most right is taken. A
    whole square may have anything plain below its diagonal.
    """
    typed, size = plain(text), max(map(max, right))
    named = [((int(i), int(j)), number) for i, j, number in _NAMED_CELL.findall(typed)]
    if sorted(place for place, _ in named) == list(right):
        return [written(number) for _, number in sorted(named)]
    words = re.findall(r"[^\s,;/\\|()\[\]{}]+", re.sub(r"\b(?:i ?=|row|rij) ?\d+ ?:", " ", typed))
    if len(words) == size * size:
        words = [words[(i - 1) * size + j - 1] for i, j in right]
    if odd := [word for word in words if not re.fullmatch(_NUMBER, word)]:
        raise InputError(f"{quoted(odd[0])} in the table is not a number.")
    if len(words) != len(right):
        raise InputError(f"The table has {len(right)} cells, and the answer has {len(words)}.")
    by_diagonals = sorted(right, key=lambda at: (at[1] - at[0]) % size)
    orders = right, by_diagonals, sorted(right, key=lambda at: at[1])
    readings = (dict(zip(order, map(written, words), strict=True)) for order in orders)
    cells = max(readings, key=lambda each: len(each.items() & right.items()))
    return [cells[place] for place in right]
