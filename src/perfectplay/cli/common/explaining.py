"""What the commands that explain and draw share."""

import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from perfectplay.prose import Block, as_text

MAX_WIDTH = 88

PictureOption = Annotated[
    Path | None,
    typer.Option("--output", "-o", metavar="FILE", help="Draw it to a .svg, .pdf or .png file."),
]
CropOption = Annotated[
    bool, typer.Option("--crop", help="Make a PDF the size of its drawing, and not A4.")
]
BlankOption = Annotated[bool, typer.Option("--blank", help="Leave the answers out of the drawing.")]


def print_blocks(blocks: Iterable[Block]) -> None:
    """Print an explanation, with its paragraphs wrapped to the terminal."""
    print(as_text(blocks, min(MAX_WIDTH, shutil.get_terminal_size().columns)))


def print_explanation(blocks: Iterable[Block], abridged: bool) -> None:
    """Print an explanation, and if it is `abridged`, how to get the rest."""
    print_blocks([*blocks, *[Block("That is cut short; --all gives the rest.")] * abridged])
