"""Whose answers are whose: the names that were handed in, beside those of the key."""

from collections.abc import Collection, Iterable, Sequence
from difflib import get_close_matches

from perfectplay.errors import quoted
from perfectplay.tables import Record
from perfectplay.tables.lines import Line, note_skipped
from perfectplay.tables.summaries import SUMMARY, names_a_total
from perfectplay.teaching.sheets.answers import Answer
from perfectplay.teaching.sheets.roster import aliases, identity, loosely

_SHOWN = 5  # Of the names that are matched loosely, which can be the whole class.


def on_lines(answers: Iterable[Answer]) -> str:
    """Name the lines that `answers` stand on."""
    numbers = list(dict.fromkeys(str(each.row.number) for each in answers))
    return (
        f"line{'s' * (len(numbers) > 1)} {', '.join(numbers[:12])}{', ...' * (len(numbers) > 12)}"
    )


def _only_fit(answer: Answer, alike: Sequence[str]) -> str | None:
    """Return the one of the students `alike` who gave `answer`, if that is clear.

    Students of one name are told apart by a student number in another cell of the row.
    """
    if len(alike) > 1:
        # Short numbers are left out, as they could be answers.
        cells = {word for cell in answer.row.cells if len(cell) > 3 for word in loosely(cell)}
        alike = [name for name in alike if set(loosely(name)) <= {*cells, *loosely(answer.student)}]
    return alike[0] if len(alike) == 1 else None


def by_student(
    answers: Iterable[Answer], students: Collection[str], notes: list[str]
) -> dict[str, list[Answer]]:
    """Group `answers` under the key's `students`, or else their own names. Adds to `notes`."""
    exact = {identity(name): name for name in students}
    near: dict[tuple[str, ...], list[str]] = {}
    for each in students:
        for alias in aliases(each):
            near.setdefault(alias, []).append(each)
    groups: dict[str, list[Answer]] = {}
    summaries: dict[int, Line] = {}
    taken: dict[str, None] = {}
    for answer in answers:
        name = exact.get(identity(answer.student))
        if name is None and (name := _only_fit(answer, near.get(loosely(answer.student), []))):
            taken[f"{quoted(answer.student)} for {quoted(name)}"] = None
        # Only the name can say so, as an answer may well be "Total".
        label = Record(0, [answer.student]) if answer.student else answer.row
        if name is None and names_a_total(label):
            summaries[answer.row.number] = answer.row.line
        else:
            groups.setdefault(answer.student if name is None else name, []).append(answer)
    notes += [f"Took {pair}." for pair in list(taken)[:_SHOWN]]
    if len(taken) > _SHOWN:
        notes.append(f"Matched {len(taken) - _SHOWN:,} more like that.")
    note_skipped(list(summaries.values()), SUMMARY, notes)
    return groups


def unknown_student(name: str, answers: Sequence[Answer], absent: Iterable[str]) -> str:
    """Say that `name` is not in the key, and which of the `absent` students may be meant."""
    known = {identity(each): each for each in absent}
    guess = "".join(
        f"; it may be {quoted(known[each])}" for each in get_close_matches(identity(name), known, 1)
    )
    who = f"{quoted(name)} is not in the key" if name else "The student's name is missing"
    return f"{who}, so what is on {on_lines(answers)} was not marked{guess}."
