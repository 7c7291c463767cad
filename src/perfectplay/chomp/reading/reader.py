"""Reading one position. Plain numbers are read without loading the rest of this package."""

import re
from typing import NamedTuple

from perfectplay.chomp.convention import STANDARD, Convention
from perfectplay.chomp.notation import parse_position
from perfectplay.chomp.position import Position
from perfectplay.errors import InputError

FORMS = ("board", "rows")


class Reading(NamedTuple):
    """A position that was read from text, and sentences on any choice that was made."""

    position: Position
    notes: tuple[str, ...] = ()


def check_form(form: str | None) -> None:
    """Refuse a `form` that is none of FORMS."""
    if form not in (None, *FORMS):
        raise InputError(f"A position must be read as one of {', '.join(FORMS)}.")


def read_position(
    text: str, *, form: str | None = None, convention: Convention = STANDARD
) -> Reading:
    """Read a bar, row lengths or a drawn board. `form`, one of FORMS, settles which."""
    check_form(form)
    if form != "board" and re.fullmatch(r"[\d ,x]*", text):
        return Reading(parse_position(text, convention=convention))
    from perfectplay.chomp.reading.documents import read_one

    return read_one(text, form, convention)
