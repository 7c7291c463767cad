"""The key: a line for each question of each student."""

from collections.abc import Iterable, Mapping
from typing import Any

from perfectplay.errors import InputError, PerfectPlayError, quoted
from perfectplay.questions import Kind
from perfectplay.tables import read_table
from perfectplay.teaching.gradebook import as_csv, csv_bytes, from_text_cell
from perfectplay.teaching.sheets.answers import question_number
from perfectplay.teaching.sheets.catalog import require_one_of
from perfectplay.teaching.sheets.dealing import Question
from perfectplay.teaching.sheets.roster import identity

HEADER = ("student", "question", "kind", "position", "answer")
_RULES = "rules"  # A further column, where they are not the usual ones.


def _variant(kinds: Mapping[str, Kind[Any]]) -> str:
    """Name the rules that all the `kinds` share, unless they are the usual ones."""
    return next(iter(kinds.values())).variant()


def write(questions: Iterable[Question], kinds: Mapping[str, Kind[Any]]) -> bytes:
    """Return the CSV file of `questions`, with `;` between the right answers of one."""
    rules = list(filter(None, [_variant(kinds)]))
    lines = ((*each[:-1], ";".join(each.answers), *rules) for each in questions)
    return csv_bytes(as_csv([(*HEADER, *[_RULES] * len(rules)), *lines]))


def _check_rules(named: str, variant: str) -> None:
    """Refuse a line whose `named` rules are not the `variant` that it is being marked under."""
    if set(named.casefold().split()) != set(variant.split()):
        then, now = (
            f"the rules {quoted(each, 80)}" if each else "the usual rules"
            for each in (named, variant)
        )
        raise InputError(
            f"This was set under {then} and cannot be marked under {now}, so give the options "
            "that the exercises had."
        )


def _checked(cells: list[str], kinds: Mapping[str, Kind[Any]]) -> Question:
    """Return the question on one line, with every right answer."""
    if "" in cells:
        raise InputError(f"The {HEADER[cells.index('')]} is missing.")
    student, number, name, position, answer = cells
    if (digits := question_number(number)).isdecimal():  # A spreadsheet may have saved 1 as 1.0.
        number = digits
    require_one_of(name.casefold(), kinds, "kind")
    kind = kinds[name.casefold()]
    game = kind.keyed(position, answer)
    position = game.write_position(game.start)
    return Question(student, number, kind.name, position, tuple(kind.answers(game)))


def read(data: str | bytes, kinds: Mapping[str, Kind[Any]], notes: list[str]) -> list[Question]:
    """Return the questions of a key, with every right answer to each. Adds to `notes`."""
    table = read_table(data, expect=HEADER)
    columns = [index for index in map(table.find, HEADER) if index is not None]
    if len(columns) < len(HEADER):
        raise InputError(f"It must have the header {','.join(HEADER)}.")
    if not table.rows:
        raise InputError("It has no questions.")
    notes += table.notes
    rules, variant = table.find(_RULES), _variant(kinds)
    doubt = ""
    if variant and rules is None:
        # It may be written by hand. If it was set under other rules, its answers will not fit.
        notes.append(f"The key names no rules, and is taken to be for {quoted(variant, 80)}.")
        doubt = f", which names no rules and is tried under {quoted(variant, 80)}"
    found: dict[tuple[str, str], Question] = {}
    for row in table.rows:
        try:
            _check_rules(variant if rules is None else row.cell(rules), variant)
            question = _checked([from_text_cell(row.cell(index)) for index in columns], kinds)
            if (
                found.setdefault((identity(question.student), question.number), question)
                != question
            ):
                raise InputError(
                    f"{quoted(question.student)} has question {question.number} twice."
                )
        except PerfectPlayError as error:
            raise error.at(f"Line {row.number}{doubt}") from None
    return list(found.values())
