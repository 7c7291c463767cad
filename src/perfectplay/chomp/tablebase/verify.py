"""Verifying a tablebase: its bytes, and then if asked its game values."""

from pathlib import Path
from typing import Unpack

from perfectplay.chomp.settings import Settings, job_count, reporter
from perfectplay.chomp.tablebase.check_values import Coverage, check_rules
from perfectplay.chomp.tablebase.format.check_bytes import check_bytes
from perfectplay.chomp.tablebase.format.header import Header
from perfectplay.chomp.tablebase.reader import read_finished
from perfectplay.errors import InputError


def verify(
    folder: Path,
    *,
    rules: bool,
    sample: int | None = None,
    seed: int = 0,
    **settings: Unpack[Settings],
) -> tuple[Header, Coverage | None]:
    """Check the tablebase in `folder`, raising StorageError at the first fault.

    Returns its header, and with `rules` what was held against the rules of the game.
    """
    header = read_finished(folder)
    check_bytes(folder, header, reporter(settings))
    if not rules:
        return header, None
    shape, top = header.split.shape, header.split.top
    if not shape.is_bar:
        raise InputError(
            f"The rules can be checked only for a box, and {folder} holds another shape."
        )
    box = shape.height, shape.width
    return header, check_rules(
        folder, box, top, sample, seed, job_count(settings), reporter(settings)
    )
