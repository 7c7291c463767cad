"""Verifying a tablebase: its bytes, and then if asked its game values."""

import os
from pathlib import Path
from typing import Any, Unpack

from perfectplay.chomp.settings import Settings, check, job_count, reporter
from perfectplay.chomp.tablebase.reader import read_finished
from perfectplay.errors import InputError


def verify(
    folder: str | os.PathLike[str],
    *,
    rules: bool = False,
    sample: int | None = None,
    seed: int = 0,
    **settings: Unpack[Settings],
) -> dict[str, Any]:
    """Check every byte of the tablebase in `folder`, raising StorageError at the first fault.

    With `rules`, also hold its values against the rules: all of a small box, and of a large one
    the openings and a `sample` drawn with `seed`. Returns what `Tablebase.info` does, and under
    "rules" the number of "positions" that were held so, or None.
    """
    from perfectplay.chomp.tablebase.check_values import check_rules
    from perfectplay.chomp.tablebase.format.check_bytes import check_bytes

    check(settings)
    path, report = Path(folder), reporter(settings)
    header = read_finished(path)
    check_bytes(path, header, job_count(settings), report)
    if not rules:
        return header.to_json() | {"rules": None}
    shape, top = header.split.shape, header.split.top
    if not shape.is_bar:
        raise InputError(
            f"The rules can be checked only for a box, and {path} holds another shape."
        )
    box = shape.height, shape.width
    coverage = check_rules(path, box, top, sample, seed, job_count(settings), report)
    return header.to_json() | {"rules": coverage._asdict()}
