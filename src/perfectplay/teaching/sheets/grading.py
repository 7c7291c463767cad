"""Marking a class's answers against the key."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from typing import Any

from perfectplay.advice import Advice, Remedy
from perfectplay.errors import PerfectPlayError, quoted
from perfectplay.questions import Kind
from perfectplay.tables.lines import Line, note_skipped
from perfectplay.tables.summaries import SUMMARY, names_a_total
from perfectplay.teaching.marks import Grade, Marks, Wrong, of_class
from perfectplay.teaching.sheets import answers as handed_in
from perfectplay.teaching.sheets import key as keys
from perfectplay.teaching.sheets.answers import Answer, question_number
from perfectplay.teaching.sheets.catalog import kinds_of
from perfectplay.teaching.sheets.dealing import Question
from perfectplay.teaching.sheets.roster import identity, loosely


def _lines(answers: Iterable[Answer]) -> str:
    """Name the lines that `answers` stand on."""
    numbers = list(dict.fromkeys(str(each.row.number) for each in answers))
    return (
        f"line{'s' * (len(numbers) > 1)} {', '.join(numbers[:12])}{', ...' * (len(numbers) > 12)}"
    )


def _by_student(
    answers: Iterable[Answer], students: Collection[str], notes: list[str]
) -> dict[str, list[Answer]]:
    """Group `answers` under the key's `students`, or else their own names. Adds to `notes`."""
    exact = {identity(name): name for name in students}
    near: dict[tuple[str, ...], list[str]] = {}
    for each in students:
        near.setdefault(loosely(each), []).append(each)
    groups: dict[str, list[Answer]] = {}
    summaries: dict[int, Line] = {}
    for answer in answers:
        name, alike = exact.get(identity(answer.student)), near.get(loosely(answer.student), [])
        if name is None and len(alike) == 1:
            name = alike[0]
            notes.append(f"Took {quoted(answer.student)} for {quoted(name)}.")
        if name is None and names_a_total(answer.row):
            summaries[answer.row.number] = answer.row.line
        else:
            groups.setdefault(answer.student if name is None else name, []).append(answer)
    note_skipped(list(summaries.values()), SUMMARY, notes)
    return groups


def _wrong(question: Question, kind: Kind[Any], given: Sequence[Answer]) -> Wrong | None:
    """Mark all that was `given` for one question. It is right only if each of them is."""
    game = kind.game(question.position)
    faults = ((each.text, kind.fault(game, each.text)) for each in given)
    text, fault = next(((t, f) for t, f in faults if f), ("", None if given else "No answer."))
    facts = {"question": question.number, "given": text, "answers": list(question.answers)}
    return Wrong(f"Question {question.number}: {fault}", facts) if fault else None


def _mark_sheet(
    sheet: Sequence[Question], kinds: Mapping[str, Kind[Any]], answers: Sequence[Answer]
) -> Marks:
    """Mark one student. The notes say what was doubled, and what answers no question."""
    given: dict[str, list[Answer]] = {}
    for answer in answers:
        given.setdefault(answer.number, []).append(answer)
    doubled = [each for group in given.values() if len(group) > 1 for each in group]
    doubled.sort(key=lambda each: each.row.number)
    notes = [
        f"Handed in more than once, on {_lines(doubled)}; a question counts only if every answer "
        "to it is right."
    ] * bool(doubled)
    results = [
        _wrong(q, kinds[q.kind], [a for a in given.pop(question_number(q.number), []) if a.text])
        for q in sheet
    ]
    for number, group in given.items():
        if any(each.text for each in group):
            notes.append(f"The key has no question {quoted(number)}, as on {_lines(group)}.")
    wrong = tuple(filter(None, results))
    return Marks(len(sheet) - len(wrong), wrong, tuple(notes))


def _unknown(name: str, answers: Sequence[Answer], absent: Iterable[str]) -> str:
    """Say that `name` is not in the key, and which of the `absent` students may be meant."""
    known = {identity(each): each for each in absent}
    guess = "".join(
        f"; it may be {quoted(known[each])}" for each in get_close_matches(identity(name), known, 1)
    )
    who = f"{quoted(name)} is not in the key" if name else "The student's name is missing"
    return f"{who}, so what is on {_lines(answers)} was not marked{guess}."


def mark_answers(
    game: str,
    answers: str | bytes,
    key: str | bytes,
    *,
    column: str | Sequence[str] | None = None,
    sheet: str | None = None,
    **options: Any,
) -> Marks:
    """Mark a class's `answers` by its `key`. Each is text, or the bytes of a file or a workbook.

    `column` and `sheet` are as for `read_class_list`, and `options` as for `exercises`. The grades
    have every student of the key, and after them any that it lacks.
    """
    kinds, notes = kinds_of(game, options), list[str]()
    sheets: dict[str, list[Question]] = {}
    place = "The key"
    try:
        spellings: dict[str, str] = {}
        for question in keys.read(key, kinds, notes):
            name = spellings.setdefault(identity(question.student), question.student)
            sheets.setdefault(name, []).append(question)
        numbers = {question_number(each.number) for own in sheets.values() for each in own}
        place = "The answers"
        groups = _by_student(handed_in.read(answers, numbers, column, sheet, notes), sheets, notes)
    except PerfectPlayError as error:
        raise error.at(place) from None
    marked = {name: _mark_sheet(own, kinds, groups.get(name, [])) for name, own in sheets.items()}
    absent = [name for name in sheets if name not in groups]
    unknown = {n: _unknown(n, group, absent) for n, group in groups.items() if n not in sheets}
    if unknown and len(absent) == len(sheets):
        other = Remedy("column", "chooses another column of names")
        notes.append(Advice("None of the students who answered is in the key", other))
    marks = of_class(marked.items(), [*dict.fromkeys(notes), *unknown.values()])
    grades = [
        Grade(grade.student, grade.right, grade.total, ("Nothing was handed in.",))
        if grade.student not in groups
        else grade._replace(mistakes=(*grade.mistakes, *marked[grade.student].notes))
        for grade in marks.grades
    ]
    return replace(
        marks,
        wrong=(*marks.wrong, *(Wrong(text, {"student": name}) for name, text in unknown.items())),
        grades=(*grades, *(Grade(name, 0, 0, (text,)) for name, text in unknown.items())),
    )
