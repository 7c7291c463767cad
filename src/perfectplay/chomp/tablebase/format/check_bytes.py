"""Checking every byte of a tablebase."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from perfectplay.chomp.sieve.lists.lookup import BAD_DIRECTORY, BAD_LISTS
from perfectplay.chomp.sieve.lists.packing import (
    Lists,
    entry_is_sound,
    group_count,
    group_is_sound,
    group_start,
    list_of,
)
from perfectplay.chomp.sieve.lists.store import PackedLists
from perfectplay.chomp.sieve.lowlevel.intrinsics import Words, without_refcount
from perfectplay.chomp.sieve.narrow.engine import engine_for
from perfectplay.chomp.tablebase.format.header import HEADER, Header, damaged
from perfectplay.chomp.tablebase.format.mapping import failed_check, map_lists
from perfectplay.chomp.tablebase.format.totals import Tally
from perfectplay.jit import kernel
from perfectplay.progress import Progress

PIECES = 64  # Of each wave, so that there are chances to report and to be stopped.


@kernel
def _check_lists(lists: Lists, bases: Words, start: int, counts: Words, ends: Words) -> int:
    """Check the lists of `bases`, which must lie end to end from `start`; return 0 or the fault.

    Notes each one's count, and its end counted from `start`.
    """
    lists, end = without_refcount(lists), start
    for index, base in enumerate(bases):
        offset, count = list_of(lists, base)
        if not entry_is_sound(lists, base) or offset != end:
            return BAD_DIRECTORY
        for group in range(group_count(count)):
            if not group_is_sound(lists, base, group):
                return BAD_LISTS
        end += group_start(lists.data, offset, count, group_count(count))
        counts[index], ends[index] = count, end - start
    return 0


def read_lists(folder: Path, header: Header, report: Progress) -> Iterator[PackedLists]:
    """Check every byte that `header` vouches for, yielding the lists as they pass."""
    header.check_files(folder)
    lists, planner, start = map_lists(folder, header), engine_for(header.split).planner, 0
    for bases in planner.in_order(header.waves_done, PIECES):
        report(start / (header.totals.list_bytes + 1))
        counts, ends = np.empty((2, len(bases)), np.int64)
        if fault := _check_lists(lists, bases, start, counts, ends):
            raise failed_check(folder, fault)
        yield PackedLists(bases, counts, ends, lists.data[start : start + ends[-1]])
        start += int(ends[-1])
    report(1.0)


def check_bytes(folder: Path, header: Header, report: Progress) -> None:
    """Check every byte that `header` vouches for, and that its totals are those of the lists."""
    tally = Tally(header.split)
    for packed in read_lists(folder, header, report):
        tally.add(packed)
    found = tally.totals()
    if header.totals != (replace(found, counts=None) if header.totals.counts is None else found):
        raise damaged(folder / HEADER, "its totals are not those of the lists")
