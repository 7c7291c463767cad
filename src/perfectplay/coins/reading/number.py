"""The exact value of one number as people write it."""

import re
from decimal import Decimal

from perfectplay.coins.exact import Number, parse_decimal
from perfectplay.errors import InputError, quoted
from perfectplay.tables.numbers import FAILED, FORMS, is_value, unquoted

MEANINGS = {
    "separator": "a separator",
    "decimal": "a decimal mark",
    "thousands": "a thousands mark",
}

_PLAIN_DECIMAL = re.compile(r"-?\d{1,50}\.\d{1,50}")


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
        if FAILED.fullmatch(text):
            raise InputError(f"{quoted(text)} is not a finite number.")
        if not found and is_value(text):
            raise InputError(f"{quoted(text)} is not a number where a comma is {MEANINGS[comma]}.")
        raise InputError(f"{quoted(text)} is not a number.")
    sign, late_sign, whole, fraction, exponent = found.groups("")
    digits = sign + late_sign + (whole if whole.isdecimal() else re.sub(r"\D", "", whole))
    if not fraction and not exponent and len(digits) < 100:
        return int(digits)
    return parse_decimal(digits + (f".{fraction}" if fraction else "") + exponent)
