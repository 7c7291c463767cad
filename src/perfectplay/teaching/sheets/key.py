"""The key: a line for each question of each student."""

from collections.abc import Iterable, Mapping
from typing import Any

from perfectplay.errors import InputError, PerfectPlayError, quoted
from perfectplay.questions import Kind
from perfectplay.tables import read_table
from perfectplay.teaching.gradebook import as_csv, csv_bytes, from_text_cell
from perfectplay.teaching.sheets.catalog import require_one_of
from perfectplay.teaching.sheets.dealing import Question
from perfectplay.teaching.sheets.roster import identity

HEADER = ("student", "question", "kind", "position", "answer")


def write(questions: Iterable[Question]) -> bytes:
    """Return the CSV file of `questions`, with `;` between the right answers of one."""
    return csv_bytes(
        as_csv([HEADER, *((*each[:-1], ";".join(each.answers)) for each in questions)])
    )


def _checked(cells: list[str], kinds: Mapping[str, Kind[Any]]) -> Question:
    """Return the question on one line, with every right answer."""
    if "" in cells:
        raise InputError(f"The {HEADER[cells.index('')]} is missing.")
    student, number, name, position, answer = cells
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
    found: dict[tuple[str, str], Question] = {}
    for row in table.rows:
        try:
            question = _checked([from_text_cell(row.cell(index)) for index in columns], kinds)
            if (
                found.setdefault((identity(question.student), question.number), question)
                != question
            ):
                raise InputError(
                    f"{quoted(question.student)} has question {question.number} twice."
                )
        except PerfectPlayError as error:
            raise error.at(f"Line {row.number}") from None
    return list(found.values())
