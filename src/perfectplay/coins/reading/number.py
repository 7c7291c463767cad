"""One value as people write it: signs, currency, quotes, and marks between digits."""

import re
from decimal import Decimal

from perfectplay.coins.exact import Number, parse_decimal
from perfectplay.errors import InputError, quoted

CURRENCY_SIGN = (
    r"[$\u00a2-\u00a5\u058f\u060b\u09f3\u0e3f\u17db\u20a0-\u20c0\ufdfc\uffe0\uffe1\uffe5]"
)
CURRENCY = rf"(?:[A-Z]{{1,2}}\$|{CURRENCY_SIGN})"


def _pattern(point: str, group: str) -> re.Pattern[str]:
    """Compile the form of a value, given its decimal `point` and the marks that `group` digits.

    It captures a sign before the currency, one after it, the whole part, fraction and exponent.
    """
    return re.compile(
        rf"([-+]?)(?:{CURRENCY}\s?([-+]?))?(?=[{point}]?\d)"
        rf"((?!0)\d{{1,3}}(?:[{group}]\d{{3}})+|\d*)(?:[{point}](\d*))?"
        rf"([eE][-+]?\d+)?(?:\s?{CURRENCY})?"
    )


# What a comma can be, and the form of a value in each case. An underscore always groups digits.
FORMS = {
    "separator": _pattern(".", "_"),
    "decimal": _pattern(",", "._"),
    "thousands": _pattern(".", ",_"),
}

MEANINGS = {
    "separator": "a separator",
    "decimal": "a decimal mark",
    "thousands": "a thousands mark",
}

# What programs write where a number failed. Such a cell is a bad value, never a title.
_FAILED = re.compile(r"(?i:[-+]?(?:nan|inf|infinity|\u221e)|n/?a|null|none|#[A-Z/0]+[!?]|#N/A)")
_PLAIN_DECIMAL = re.compile(r"-?\d{1,50}\.\d{1,50}")
_ANY_VALUE = re.compile("|".join(form.pattern for form in (_FAILED, *FORMS.values())))


def unquoted(cell: str) -> str:
    """Return `cell` without the spaces and the pair of quotes around it."""
    cell = cell.strip()
    return cell[1:-1].strip() if len(cell) > 1 and cell[0] == cell[-1] in "\"'" else cell


def is_value(cell: str) -> bool:
    """Say whether `cell` is a number in some convention, or stands in the place of one."""
    cell = unquoted(cell)
    return cell.isdecimal() or bool(_ANY_VALUE.fullmatch(cell))


def plain_value(text: str, comma: str) -> Number | None:
    """Return the number in `text` if it has a short, everyday form, which needs no more checks."""
    if len(text) < 100 and text.removeprefix("-").isdecimal():
        return int(text)
    return Decimal(text) if comma != "decimal" and _PLAIN_DECIMAL.fullmatch(text) else None


def parse_value(cell: str, comma: str) -> Number:
    """Return the number in `cell`, where `comma` is a key of FORMS, or raise an error."""
    if (plain := plain_value(cell, comma)) is not None:
        return plain
    text = unquoted(cell)
    found = FORMS[comma].fullmatch(text)
    if not text:
        raise InputError("the cell is empty; fill it in or remove it.")
    if not found or (found[1] and found[2]):
        if _FAILED.fullmatch(text):
            raise InputError(f"{quoted(text)} is not a finite number.")
        if not found and is_value(text):
            raise InputError(f"{quoted(text)} is not a number where a comma is {MEANINGS[comma]}.")
        raise InputError(f"{quoted(text)} is not a number.")
    sign, late_sign, whole, fraction, exponent = found.groups("")
    digits = sign + late_sign + (whole if whole.isdecimal() else re.sub(r"\D", "", whole))
    if not fraction and not exponent and len(digits) < 100:
        return int(digits)
    return parse_decimal(digits + (f".{fraction}" if fraction else "") + exponent)
