"""Options and argument handling that the commands of every game share."""

import re
from enum import StrEnum
from typing import Annotated, Any, Literal

import typer

from perfectplay.errors import InputError, quoted
from perfectplay.game import Game, levels


class Format(StrEnum):
    """The ways to print a table."""

    text = "text"
    csv = "csv"
    json = "json"
    markdown = "markdown"
    latex = "latex"


JsonOption = Annotated[bool, typer.Option("--json", help="Print the answer as JSON.")]
FormatOption = Annotated[Format, typer.Option("--format", help="How to print the table.")]
ComputerFirstOption = Annotated[
    bool, typer.Option("--computer-first", help="Let the computer make the first move.")
]
NoHintOption = Annotated[
    bool, typer.Option("--no-hint", help="Do not show the best move at the start.")
]
SeedOption = Annotated[
    int | None, typer.Option("--seed", help="Make the random choices repeatable.")
]


def table_format(chosen: Format, as_json: bool) -> Format:
    """Return the format that `--format` and `--json` ask for between them."""
    if as_json and chosen not in (Format.text, Format.json):
        raise InputError(f"Give --json or --format {chosen}, not both.")
    return Format.json if as_json else chosen


def level_option(kind: type[Game[Any, Any]]) -> Any:
    """Return the annotation of `--level` for a `kind` of game."""
    return Annotated[Literal[levels(kind)], typer.Option(help="How the computer plays.")]


SheetOption = Annotated[
    str | None, typer.Option("--sheet", help="A workbook's sheet, by name or number.")
]

# Context settings that let `-3` through as an argument. Pass the arguments to `joined`.
MINUS_IS_A_SIGN = {"ignore_unknown_options": True}


def joined(words: list[str] | None) -> str:
    """Join a command's arguments with spaces, refusing a mistyped option among them."""
    for word in words or []:
        if re.match(r"--|-[A-Za-z]$", word):
            raise InputError(f"There is no option {quoted(word)}; --help lists the options.")
    return " ".join(words or [])
