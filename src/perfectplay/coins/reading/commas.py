"""What a comma or a space between two digits means: two coins, or a mark inside one number."""

import re

from perfectplay.advice import Advice, Remedy
from perfectplay.coins.reading.lines import Line
from perfectplay.coins.reading.number import CURRENCY_SIGN, FORMS
from perfectplay.errors import InputError, quoted

_NARROW = "\u00a0\u2007\u2009\u202f"  # The spaces that typesetting puts between thousands.
_NARROW_GROUPS = re.compile(rf"(?<![\d.])(?!0)\d{{1,3}}(?:[{_NARROW}]\d{{3}})+(?!\d)")
_SPACED_CELL = re.compile(
    r"(?:^|(?<=[;\t\"])) *-?(?!0)\d{1,3}(?: \d{3})+(?=(?:[.,]\d+)?[^\w;\t]*(?:[;\t]|$))"
)
_INNER_COMMA = re.compile(r"\d,\d")
# A quoted cell, or a run of anything but separators, in which a comma may stand before a digit.
_RUN = re.compile(r"\"[^\"]*\"|(?:[^\s,;\"]++|,(?=[^\s,;\"]))++")
_MEANING = {"decimal": "decimal marks", "thousands": "thousands marks"}


def _without_count(body: list[Line]) -> list[Line]:
    """Return `body` without its first line, if that is the number of values on the only other."""
    if len(body) == 2 and body[0].text.strip() == str(len(re.findall(r"[\d.]+", body[1].text))):
        return body[1:]
    return body


def join_thousands(body: list[Line], notes: list[str]) -> list[Line]:
    """Return `body` with `_` for each space that groups thousands, adding to `notes` if any do.

    That is a no-break space where other things part the values, or any space inside a cell.
    """
    text = "\n".join(line.text for line in body)
    cells = r"[;\t]\s*\S" if len(body) > 1 else r";\s*\S"
    patterns = [_SPACED_CELL] if re.search(cells, body[-1].text) else []
    if not text.isascii():
        rest = _NARROW_GROUPS.sub("0", "\n".join(line.text for line in _without_count(body)))
        if not re.search(rf"\d[{_NARROW}]\d", rest) and re.search(r"\d\D+\d", rest):
            patterns.append(_NARROW_GROUPS)
    examples: list[str] = []

    def join(found: re.Match[str]) -> str:
        """Return the number with underscores for its spaces, and keep the first as an example."""
        examples[:] = examples or [" ".join(found[0].split())]
        return re.sub(r"(?<=\d)\s", "_", found[0])

    for pattern in patterns:
        body = [Line(line.number, pattern.sub(join, line.text)) for line in body]
    if examples:
        notes.append(
            Advice(
                f"Read {quoted(examples[0])} as one number",
                Remedy("comma", "parts it at the space", "separator"),
            )
        )
    return body


def _shown(run: str) -> str:
    """Quote a number with the spaces that it had before `join_thousands`."""
    return quoted(run.replace("_", " "))


def comma_role(body: list[Line], header: Line | None, columns: bool, notes: list[str]) -> str:
    """Return what the commas in `body` are, as a key of FORMS, or raise where that is unclear.

    `header` is the line above the values, and `columns` says that the caller named a column.
    A choice that is not plain to see is added to `notes`.
    """
    body = _without_count(body)
    runs = [
        (line, run)
        for line in body
        if "," in line.text
        for run in _RUN.findall(line.text)
        if _INNER_COMMA.search(run)
    ]
    # Commas in a text cell, or inside quotes where others part the cells, say nothing of numbers.
    runs = [
        (line, run) for line, run in runs if not re.search(r"[^\W\d_eE]", run.replace("R$", ""))
    ]
    in_quotes = [(line, run[1:-1].strip()) for line, run in runs if run[0] == '"']
    runs = in_quotes or runs
    roles = [role for role in _MEANING if all(FORMS[role].fullmatch(run) for _, run in runs)]
    if not runs or (not roles and not in_quotes and not _in_cells(runs)):
        return "separator"
    line, run = runs[0]
    if not in_quotes and not _in_cells(runs):
        lone = all(len(_RUN.findall(line.text)) == 1 for line in body)
        if columns or (header and "," in header.text and len(body) > 1):
            return "separator"
        if len(body) == 1 and lone:
            if not re.search(r",0\d", run):
                return "separator"
            roles.append("separator")
        elif not (header and lone) and not all(_only_one_number(run, lone) for _, run in runs):
            roles.append("separator")
    if (
        len(roles) == 2
        and "separator" not in roles
        and all(re.match(r"-?[$£]", r) for _, r in runs)
    ):
        roles = ["thousands"]
    if len(roles) > 1:
        raise _unclear(line, run, roles, len(body) > 1)
    # Where no convention fits every value, follow the first, and the reader names the odd one.
    role = roles[0] if roles else "decimal" if FORMS["decimal"].fullmatch(run) else "thousands"
    notes.append(
        Advice(
            f"Read commas between digits as {_MEANING[role]}, as in {_shown(run)}",
            Remedy("comma", "parts the values there", "separator"),
        )
    )
    return role


def _in_cells(runs: list[tuple[Line, str]]) -> bool:
    """Say whether the first of `runs` is one number, on a line that semicolons or tabs divide."""
    line, run = runs[0]
    divided = re.search(r"\S\s*[;\t]\s*\S", line.text[:10_000]) or line.text.rstrip().endswith(";")
    return bool(divided) and any(FORMS[role].fullmatch(run) for role in _MEANING)


def _only_one_number(run: str, lone: bool) -> bool:
    """Say whether `run` can hardly be several coins. `lone` says that it has a line to itself."""
    return bool(re.search(CURRENCY_SIGN, run)) or (not lone and "." in run)


def _unclear(line: Line, run: str, roles: list[str], several_lines: bool) -> InputError:
    """Return the error for a `run` on `line` whose commas could have any of several `roles`."""
    readings = {
        "decimal": run.replace(".", "").replace(",", "."),
        "thousands": run.replace(",", ""),
        "separator": run.replace(",", " and "),
    }
    options = [Remedy("comma", f"reads {quoted(readings[role])}", role) for role in roles]
    if several_lines and "separator" in roles:
        options.append(Remedy("column", "reads one column"))
    return InputError(
        Advice(
            f"Line {line.number}, column {line.text.find(run) + 1}: it is unclear what the comma "
            f"in {_shown(run)} means",
            *options,
        )
    )


def note_doubts(body: list[Line], comma: str | None, role: str, notes: list[str]) -> None:
    """Add to `notes` what was read in the usual way but may have been meant in another.

    `comma` is the caller's choice, if any, and `role` the one in force.
    """
    text = "\n".join(line.text for line in body)
    if len(signs := sorted(set(re.findall(CURRENCY_SIGN, text)))) > 1:
        notes.append(f"The values mix {' and '.join(signs)}; the amounts were not converted.")
    if comma is not None:
        return
    if " 0" in text and (spaced := re.search(r"(?<![\d.,])[1-9]\d{0,2} 0\d\d(?!\d)", text)):
        notes.append(f"Read {quoted(spaced[0])} as two values; for one, leave out the space.")
    dotted = re.findall(r"(?<!\d)\d++(?:\.\d+)+", text) if role == "decimal" or ";" in text else []
    if dotted and role != "thousands" and all(map(FORMS["decimal"].fullmatch, dotted)):
        notes.append(
            f"Read the point in {quoted(dotted[0])} as a thousands mark."
            if role == "decimal"
            else Advice(
                f"Read the point in {quoted(dotted[0])} as a decimal mark",
                Remedy("comma", "reads it as a thousands mark", "decimal"),
            )
        )
