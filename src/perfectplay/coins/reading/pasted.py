"""Rows that are pasted from a program or from a judge's page, with what stands around them."""

import re

from perfectplay.coins.reading.result import no_coins
from perfectplay.tables.lines import Line, note_skipped
from perfectplay.tables.numbers import is_value

_BRACKETS = {"[": "]", "(": ")", "{": "}", '"': '"', "'": "'"}

_LABEL = r"\**(?:(?:sample|example|expected) )?(?:{})(?: ?#?\d+)?\**"
_INPUT = re.compile(rf"(?i)\s*{_LABEL.format('input')}\s*(?::\**|$)")
_OUTPUTS = _LABEL.format("output|explanation|example|constraints|answer")
_OUTPUT = re.compile(rf"(?i)(?<!\w){_OUTPUTS}\s*:|^\s*{_OUTPUTS}\s*$")

# Only calls that list their values: range(1, 5) and vector<int>(4, 5) do not.
_CALL = r"(?:(?:np\.|numpy\.)?array|c|list|tuple|vec!|List\.of|Arrays\.asList|\w+Of|new \w+ ?\[\])"
_NAME = r"(?:[A-Za-z_](?:[\w<>:*& ]|\[\w*\])*)"
_SIZE = r"(?:(?:int )?[nN] ?= ?\d+[,;]? *)?"
_DECLARATION = re.compile(
    rf"\s*(?:>>> )?{_SIZE}{_NAME}(?:=|<-)\s*(?:{_CALL}?\s*(?=[\[({{])|(?=\S+[ ,]+-?\d))"
    rf"|\s*{_CALL}(?=[\[(])|\s*(?:std::)?vector<[\w ]+> ?\w+ ?(?={{)"
)
_REMARK = re.compile(r"\s(?:#|//)\s.*|(?<=[]}]), ?[nN] ?= ?\d+\s*$")
_KEY = re.compile(r"\s*(\{)?\s*\"?[^\W\d][^\d\",;:]*\"?:\s*(?=\[|-?\d\S*[ ,]+-?\d)")


def _blanked(line: Line, end: int) -> Line:
    """Return `line` with spaces up to `end`, so that a message still counts its columns right."""
    return Line(line.number, " " * end + line.text[end:])


def input_blocks(lines: list[Line], notes: list[str]) -> list[list[Line]]:
    """Return what stands after each `Input:`, adding the rest to `notes`; else all the `lines`."""
    labelled = [line for line in lines if not line.text[0].isdecimal()]
    inputs = [line for line in labelled if _INPUT.match(line.text)]
    if not any(":" in line.text for line in inputs) and not (
        inputs and any(_OUTPUT.search(line.text) for line in labelled)
    ):
        return [lines]
    blocks: list[list[Line]] = []
    skipped, inside = [], False
    for line in lines:
        if label := _INPUT.match(line.text):
            line, inside = _blanked(line, label.end()), True
            blocks.append([])
        output = _OUTPUT.search(line.text)
        end = 0 if not inside else output.start() if output else len(line.text)
        if line.text[:end].strip():
            blocks[-1].append(Line(line.number, line.text[:end]))
        if line.text[end:].strip():
            skipped.append(Line(line.number, line.text[end:]))
        inside = inside and not output
    note_skipped(skipped, "no part of the input", notes)
    return list(filter(None, blocks))


def without_declaration(line: Line) -> Line:
    """Return `line` without a start such as `int[] a =`, or the remark that then ends it."""
    if line.text[0].isdecimal() or not (found := _DECLARATION.match(line.text)):
        return line
    return _blanked(Line(line.number, _REMARK.sub("", line.text)), found.end())


def without_key(body: list[Line]) -> list[Line]:
    """Return a `body` of one line without the name in `Coins: 6 20` or `{"coins": [6, 20]}`."""
    if len(body) > 1 or not (key := _KEY.match(body[0].text)):
        return body
    number, text = body[0]
    return [_blanked(Line(number, text.rstrip().removesuffix("}" if key[1] else "")), key.end())]


def _strip_brackets(lines: list[Line]) -> tuple[list[Line], bool]:
    """Blank out a pair of brackets or quotes around all the `lines`; say whether there was one."""
    opening = lines[0].text.lstrip()[:1]
    closing = _BRACKETS.get(opening)
    last = lines[-1].text.rstrip().rstrip(",;")
    if not closing or not last.endswith(closing) or (len(lines) == 1 and len(last.strip()) == 1):
        return lines, False
    marks = sum(line.text.count(closing) for line in lines)
    if marks != 1 + (opening == closing) or (opening == closing and is_value(last)):
        return lines, False
    inner = [*lines[:-1], Line(lines[-1].number, last[:-1])]
    inner[0] = Line(inner[0].number, inner[0].text.replace(opening, " ", 1))
    if not (inner := [line for line in inner if line.text.strip()]):
        raise no_coins(lines[0].number)
    # A list may stand in a call's brackets, or in a cell's quotes.
    return _strip_brackets(inner)[0] if inner[0].text.lstrip()[0] == "[" else inner, True


def unwrap(body: list[Line]) -> tuple[list[Line], bool]:
    """Return `body` without the brackets around its values, and whether all were inside them."""
    inner, bracketed = _strip_brackets(body)
    if not bracketed and len(body) > 1 and body[0].text.strip().isdecimal():
        return [body[0], *_strip_brackets(body[1:])[0]], False  # A count, then a list.
    return inner, bracketed
