"""Totals and averages under a table, which are not rows of it."""

import re
from collections.abc import Sequence

from perfectplay.tables.cells import Record
from perfectplay.tables.lines import SAMPLE, Line, note_skipped

SUMMARY = "a summary of the rows above it"

_SUMS = (
    r"(?:sub|tussen|zwischen|gesamt|eind|sous)?-?(?:totals?|totaal|totale|totales|totalt|totaux"
    r"|sum|som|summe|somme|suma|soma|somma|summa)|gesamt|insgesamt|gesamtergebnis|razem|ogółem"
    r"|celkem|součet|spolu|ukupno|skupaj|összesen|yhteensä|i alt|toplam|jumlah|tổng(?: cộng)?"
    r"|итого?|всего|сумма|разом|всього|общо|σύνολο|合计|合計|总计|總計|小计|小計|합계|총계|รวม|कुल"
    r"|סה\W?כ|סך הכו?ל|סכום|المجموع|الإجمالي|جمع|Σ|∑"
)
_AVERAGES = (
    r"averages?|avg|mean|gemiddelde?|mittelwert|durchschnitt|moyenne|promedio|m[eé]dia|średnia"
    r"|průměr|átlag|keskiarvo|medelvärde|gennemsnit|gjennomsnitt|ortalama|rata-rata|среднее"
    r"|середнє|μέσος όρος|平均[值値]?|평균|औसत|ממוצע|المتوسط"
)
_TOTALS = f"{_SUMS}|{_AVERAGES}"
_MENTION = re.compile(rf"(?i)(?<!\w)(?:({_SUMS})|{_AVERAGES})(?![^\W\d])")
_TOTAL = re.compile(
    rf"(?i)(?:(?:grand|overall|class) )?(?:{_TOTALS})(?:\W*| *[:(].*| (?:of|van|général)\b.*)"
)
# Some of these are also people's names, so they count only beside a total or an average.
_STATISTIC = re.compile(
    r"(?i)(?:count|n|aantal|anzahl|min|max|minimum|maximum|lowest|highest|range|mode|median"
    r"|mediaan|variance|sd|std?\W*(?:dev)?|standard deviation)\W*"
)
_LABEL = re.compile(r"[^\d,;\t=]*")


def names_a_total(row: Record) -> bool:
    """Say whether a cell of `row` calls it a total or an average."""
    return any(map(_TOTAL.fullmatch, row.cells))


def summary_mentioned(text: str) -> str | None:
    """Say whether a word of `text` means "total" or "average". That alone proves little."""
    kinds = {"total" if found[1] else "average" for found in _MENTION.finditer(text)}
    return min(kinds, default=None)


def names_a_statistic(row: Record) -> bool:
    """Say whether a cell of `row` calls it a total, an average, a count or the like."""
    return names_a_total(row) or any(map(_STATISTIC.fullmatch, row.cells))


def count_labelled(rows: Sequence[Record]) -> int:
    """Return how many of the last `rows` are summaries by their labels alone.

    Such a row has no other word in it, so that a student called Ann Som is not one.
    """
    end = len(rows)
    while end > 1 and names_a_statistic(rows[end - 1]) and _words(rows[end - 1]) == 1:
        end -= 1
    return next((len(rows) - at for at in range(end, len(rows)) if names_a_total(rows[at])), 0)


def _words(row: Record) -> int:
    """Count the cells of `row` that start with a word."""
    return sum(cell[:1].isalpha() or cell == "∑" for cell in row.cells)


def without_labelled_summaries(rows: list[Record], notes: list[str]) -> list[Record]:
    """Return `rows` without the last ones that are labelled as summaries, which go to `notes`."""
    end = len(rows) - count_labelled(rows)
    note_skipped([row.line for row in rows[end:]], SUMMARY, notes)
    return rows[:end]


def without_summary_lines(lines: list[Line], notes: list[str]) -> list[Line]:
    """Do the same for lines that are not cut into cells, such as `Total: 34`."""
    starts = (_LABEL.match(line.text.lstrip(' ,;\t"')) for line in lines[-SAMPLE:])
    labels = [Record(0, [start[0].strip(' "')]) for start in starts if start]
    end = len(lines) - count_labelled(labels)
    note_skipped(lines[end:], SUMMARY, notes)
    return lines[:end]
