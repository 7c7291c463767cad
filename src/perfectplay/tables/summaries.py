"""Totals and averages under a table, which are not rows of it."""

import re

from perfectplay.tables.cells import Record
from perfectplay.tables.lines import note_skipped

SUMMARY = "a summary of the rows above it"

_TOTALS = (
    r"(?:sub|tussen|zwischen|gesamt|eind)?-?(?:totals?|totaal|totale|totalt|sum|som|summe|somme"
    r"|suma|soma|somma|summa)|gesamt|insgesamt|razem|celkem|toplam|итого|всего|сумма|合计|合計|总计"
    r"|סה\W?כ|סך הכו?ל|סכום|المجموع|Σ|∑"
    r"|averages?|avg|mean|gemiddelde?|mittelwert|durchschnitt|moyenne|promedio|m[eé]dia|ממוצע"
)
_TOTAL = re.compile(
    rf"(?i)(?:(?:grand|overall|class) )?(?:{_TOTALS})(?:\W*| *[:(].*| (?:of|van|général)\b.*)"
)
# Some of these are also people's names, so they count only beside a total or an average.
_STATISTIC = re.compile(
    r"(?i)(?:count|n|aantal|anzahl|min|max|minimum|maximum|lowest|highest|range|mode|median"
    r"|mediaan|variance|sd|std?\W*(?:dev)?|standard deviation)\W*"
)


def names_a_total(row: Record) -> bool:
    """Say whether the first filled cell of `row` calls it a total or an average."""
    return bool(_TOTAL.fullmatch(next(filter(None, row.cells), "")))


def names_a_statistic(row: Record) -> bool:
    """Say whether any cell of `row` calls it a total, an average, a count or the like."""
    return any(_TOTAL.fullmatch(cell) or _STATISTIC.fullmatch(cell) for cell in row.cells)


def without_labelled_summaries(rows: list[Record], notes: list[str]) -> list[Record]:
    """Return `rows` without the last ones that are labelled as summaries, which go to `notes`."""
    end = len(rows)
    while end > 1 and names_a_statistic(rows[end - 1]):
        end -= 1
    end = next((at for at in range(end, len(rows)) if names_a_total(rows[at])), len(rows))
    note_skipped([row.line for row in rows[end:]], SUMMARY, notes)
    return rows[:end]
