"""What a number looks like as people write it: signs, currency, quotes and marks between digits."""

import re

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


# What a comma can be, and the form of a value in each case. _ and the Swiss ' group digits.
FORMS = {
    "separator": _pattern(".", "_'"),
    "decimal": _pattern(",", "._'"),
    "thousands": _pattern(".", ",_'"),
}

# What programs write where a number failed. Such a cell is a bad value, never a title.
FAILED = re.compile(r"(?i:[-+]?(?:nan|inf|infinity|\u221e)|n/?a|null|none|#[A-Z/0]+[!?]|#N/A)")
_ANY_VALUE = re.compile("|".join(form.pattern for form in (FAILED, *FORMS.values())))


def unquoted(cell: str) -> str:
    """Return `cell` without the spaces and the pair of quotes around it."""
    cell = cell.strip()
    return cell[1:-1].strip() if len(cell) > 1 and cell[0] == cell[-1] in "\"'" else cell


def is_value(cell: str) -> bool:
    """Say whether `cell` is a number in some convention, or stands in the place of one."""
    cell = unquoted(cell)
    return cell.isdecimal() or bool(_ANY_VALUE.fullmatch(cell))
