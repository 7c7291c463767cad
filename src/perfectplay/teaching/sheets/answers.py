"""What a class handed in: a line for each answer, or a line for each student."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from perfectplay.errors import InputError, quoted
from perfectplay.tables import Record, Table, read_table
from perfectplay.tables.lines import plain_line_ends
from perfectplay.tables.source import load
from perfectplay.teaching.gradebook import from_text_cell
from perfectplay.teaching.sheets import roster

_QUESTION = ("question", "q", "exercise", "vraag", "opgave", "שאלה")
_ANSWER = ("answer", "response", "antwoord", "תשובה")
_SHEET = ("sheet", "blad", "דף")
# "3", "Q3" or "Question 3: Which end...", as an online form heads its columns.
_NUMBERED = re.compile(
    rf"(?:(?P<answer>{'|'.join(_ANSWER)}|a)|(?P<question>{'|'.join(_QUESTION)}))?[ _.#]*"
    r"0*(?P<number>\d{1,6})(?:\.0+)?(?:e\+0+)?(?:[.:)](?: .*)?| [-(].*|(?(question) .*))?"
)
_BRACKETED = re.compile(r"[(\[] *\d+ *, *\d+ *[)\]]")
_LONG_HEADER = re.compile(r'(?im)^"?student[ "]*,[ "]*question[ "]*,[ "]*answer[ "]*$')
_LONG_LINE = re.compile(r'(?m)^((?:"[^"\n]*"|[^,"\n]*), *\d+,)([^"\n]*[^"\s,])')
_BEFORE_A_NUMBER = re.compile(rf"(?i)^(?:{'|'.join(_SHEET)}) (?=\d+$)")
_KEPT_COMMA = "\N{FULLWIDTH COMMA}"
_NOTHING = "-"  # What Moodle exports for no answer.


class Answer(NamedTuple):
    """What one student gave for one question, which may be nothing."""

    row: Record
    student: str
    number: str
    text: str


def question_number(text: str) -> str:
    """Return "3" for any label of question 3, and another label in small letters."""
    found = _NUMBERED.fullmatch(label := roster.identity(text))
    return found["number"] if found else label


def _question_columns(table: Table, numbers: Collection[str]) -> dict[str, int]:
    """Return the column of each question that has one."""
    found: dict[str, list[int]] = {}
    for index, name in enumerate(table.names):
        if (n := question_number(name)) in numbers or n.isdecimal():
            found.setdefault(n, []).append(index)
    columns = {}
    for number, indices in found.items():
        # Beside "Response 3", the column "Question 3" holds the question's text.
        headers = {at: roster.identity(table.names[at]) for at in indices}
        first, *others = [at for at in indices if headers[at].startswith(_ANSWER)] or indices
        if others:
            both = " and ".join(map(table.describe, (first, others[0])))
            raise InputError(f"Columns {both} are both for question {number}.")
        columns[number] = first
    return columns


def _name_columns(table: Table, chosen: list[str], answers: Collection[int]) -> list[int]:
    """Return the columns that name the student, or the number of the student's sheet."""
    if not chosen and table.find("student") is None and (index := table.find(*_SHEET)) is not None:
        return [index]
    return roster.name_columns(table, chosen, answers)


def _student(table: Table, row: Record, columns: Sequence[int]) -> str:
    """Return the student of a `row`, whose name may have been copied from a key or a sheet."""
    return _BEFORE_A_NUMBER.sub("", from_text_cell(roster.name_in(table, row, columns)))


def _with_answers_whole(data: str | bytes) -> str | bytes:
    """Return `data` with _KEPT_COMMA inside each answer that was typed with no quotes round it."""
    source = load(data, None, [])
    if source.delimiter is not None:
        return data
    text = plain_line_ends(source.text)
    text = _BRACKETED.sub(lambda pair: pair[0].replace(",", _KEPT_COMMA), text)
    if _LONG_HEADER.search(text):  # All that follows the question's number is the answer.
        return _LONG_LINE.sub(lambda line: line[1] + line[2].replace(",", _KEPT_COMMA), text)
    return text


def _text(row: Record, index: int) -> str:
    """Return the answer in a cell of `row`."""
    text = row.cell(index).replace(_KEPT_COMMA, ",")
    return "" if text == _NOTHING else text


def read(
    data: str | bytes,
    numbers: Collection[str],
    column: str | Sequence[str] | None,
    sheet: str | None,
    notes: list[str],
) -> list[Answer]:
    """Return the answers in a table whose questions have these `numbers`. Adds to `notes`.

    `column` chooses the columns that name the student.
    """
    chosen = roster.chosen_columns(column)
    expect = [*roster.HEADERS, *_SHEET, *_QUESTION, *_ANSWER]
    expect += [name for name in chosen if not name.isdecimal()]
    expect += [f"{start}{number}" for number in numbers for start in ("q", "question")]
    table = read_table(
        data if sheet else _with_answers_whole(data), expect=expect, header=True, sheet=sheet
    )
    notes += table.notes
    question, answer = table.find(*_QUESTION), table.find(*_ANSWER)
    if question is not None and answer is not None:
        names = _name_columns(table, chosen, [question, answer])
        return [
            Answer(
                row,
                _student(table, row, names),
                question_number(row.cell(question)),
                _text(row, answer),
            )
            for row in table.rows
        ]
    columns = _question_columns(table, numbers)
    if not columns.keys() & numbers:
        raise InputError(
            "It needs the columns student, question and answer, or one for the student and one "
            f"for each question, and its header is {quoted(','.join(table.names))}."
        )
    names = _name_columns(table, chosen, columns.values())
    used = [*names, *columns.values()]
    if others := [at for at, name in enumerate(table.names) if name and at not in used]:
        notes.append(f"Took no answers from column {', '.join(map(table.describe, others))}.")
    return [
        Answer(row, _student(table, row, names), number, _text(row, index))
        for row in table.rows
        for number, index in columns.items()
    ]
