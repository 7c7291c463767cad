"""Totals and averages under a column, which must never become coins in silence.

A row is skipped when its value sums up those above it and its looks say so too. When only one of
the two does, it stays a coin and gets a note: the 3 under 1 and 2 may well be one.
"""

from collections.abc import Sequence
from decimal import MAX_PREC, Decimal, localcontext
from fractions import Fraction

from perfectplay.advice import Advice, Remedy
from perfectplay.coins.exact import Number, format_number
from perfectplay.coins.units import Units, total
from perfectplay.errors import quoted
from perfectplay.prose import counted
from perfectplay.tables.cells import Record
from perfectplay.tables.lines import note_skipped
from perfectplay.tables.summaries import names_a_statistic, names_a_total

MAX_SUMMARY_ROWS = 8
_FLOAT_ERROR = Fraction(1, 10**14)


def _sums_up(value: Number, above: Fraction, count: int, rounded: bool = False) -> str | None:
    """Say whether `value` is the "total" or the "average" of `count` values that add to `above`.

    Decimals may have been rounded, and so may a whole number if `rounded` says so.
    """
    places = -int(value.as_tuple().exponent) if isinstance(value, Decimal) else 0
    slack = Fraction(1, 2 * 10**places) if places > 0 else Fraction(rounded, 2)
    for kind, exact in (("total", above), ("average", above / count)):
        if abs(Fraction(value) - exact) <= max(slack, abs(exact) * _FLOAT_ERROR * (places > 0)):
            return kind
    return None


def _sum(values: Sequence[Number]) -> Fraction:
    """Add `values` exactly."""
    with localcontext(prec=MAX_PREC):
        return Fraction(sum(values))


def skip_remedy(count: int) -> Remedy:
    """Return the remedy that leaves out the last `count` rows."""
    rows = "the last row" if count == 1 else f"the last {count} rows"
    return Remedy("summary_rows", f"skips {rows}", count)


def note_doubt(values: Sequence[Number], notes: list[str]) -> None:
    """Add to `notes` if the last of the `values` in a column may sum up the others."""
    _note_doubt(values[-MAX_SUMMARY_ROWS:], _sum(values), len(values), notes)


def note_doubt_in_bulk(units: Units, notes: list[str]) -> None:
    """Do the same for an array of whole numbers."""
    last = list(map(int, units[-MAX_SUMMARY_ROWS:]))
    _note_doubt(last, Fraction(total(units)), len(units), notes)


def _note_doubt(last: Sequence[Number], whole: Fraction, count: int, notes: list[str]) -> None:
    """Do so for `count` values that add up to `whole`, and end in `last`."""
    for size in range(min(len(last), count - 2), 0, -1):
        above = whole - _sum(last[-size:])
        kinds = [_sums_up(value, above, count - size) for value in last[-size:]]
        # Other figures may follow a total, but 1, 2, 3, 4 is too common a start to doubt.
        if kinds[0] and (size == 1 or ("total" in kinds and (all(kinds) or count - size > 3))):
            value = quoted(format_number(last[-size]))
            cause = f"Read {value} as a coin, though it is the {kinds[0]} of the values above it"
            notes.append(Advice(cause, skip_remedy(size)))
            return


def without_summaries(
    rows: list[Record], values: list[Number], gaps: list[int], notes: list[str]
) -> list[Number]:
    """Return the `values` of a table's `rows` that are coins. `gaps` are its blank lines."""
    named = {row.number for row in rows if names_a_total(row)}
    if named:
        rows, values = _without_subtotals(rows, values, notes)
    size = _count_summaries(rows, values, gaps)
    end = len(rows) - size
    if size:
        more = f", and the {counted(size - 1, 'row')} under it," * (size > 1) or ","
        cause = (
            f"Skipped line {rows[end].number}, {quoted(rows[end].line.text)}{more} as a total or "
            "other summary of the values above"
        )
        notes.append(Advice(cause, Remedy("summary_rows", "reads every row as a coin", 0)))
    labelled = [at for at in range(end) if rows[at].number in named]
    for at in labelled[:3]:
        remedies = [skip_remedy(len(rows) - at)] if at and len(rows) - at <= 3 else []
        cause = f"Read line {rows[at].number} as a coin, since it is not the others' total"
        notes.append(Advice(cause, *remedies))
    if not size and not labelled:
        note_doubt(values, notes)
    return values[:end]


def _without_subtotals(
    rows: list[Record], values: list[Number], notes: list[str]
) -> tuple[list[Record], list[Number]]:
    """Leave out the labelled totals of groups, above the last row of coins. Adds to `notes`."""
    end = len(rows)
    while end and names_a_statistic(rows[end - 1]):
        end -= 1
    subtotals, start = [], 0
    for at in range(end):
        if at > start and names_a_total(rows[at]) and _sum(values[start:at]) == values[at]:
            subtotals.append(at)
            start = at + 1
    note_skipped([rows[at].line for at in subtotals], "a subtotal", notes)
    kept = sorted(set(range(len(rows))).difference(subtotals)) if subtotals else range(len(rows))
    return [rows[at] for at in kept], [values[at] for at in kept]


def _count_summaries(rows: list[Record], values: list[Number], gaps: list[int]) -> int:
    """Return how many of the last `rows` are summaries, by both their looks and their `values`."""
    whole = _sum(values)
    for size in range(min(MAX_SUMMARY_ROWS, len(rows) - 1), 0, -1):
        end = len(rows) - size
        above = whole - _sum(values[end:])
        kinds = [_sums_up(value, above, end, rounded=True) for value in values[end:]]
        labelled = any(map(names_a_total, rows[end:]))
        looks = (
            (labelled and names_a_statistic(row)) or (kind and _stands_apart(row, rows[:end], gaps))
            for row, kind in zip(rows[end:], kinds, strict=True)
        )
        # A coin of someone called Max moves an average too little to be told by that alone.
        sure = "total" in kinds or (any(kinds) and (kinds[0] or names_a_total(rows[end])))
        if sure and all(looks):
            return size
    return 0


def _stands_apart(row: Record, above: list[Record], gaps: list[int]) -> bool:
    """Say whether `row` lacks a cell that all those `above` have, or is under the only gap."""
    if len(above) < 2:
        return False
    if gaps and above[-1].number < gaps[0] < row.number:
        return True
    return any(
        not row.cell(index) and all(each.cell(index) for each in above)
        for index in range(len(above[0].cells))
    )
