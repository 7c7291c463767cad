"""A hunt's record of the boxes that it has covered and the bars that it has found."""

import json
from dataclasses import dataclass, field
from pathlib import Path

from perfectplay.chomp.position import BiteTable
from perfectplay.errors import StorageError
from perfectplay.files import storage_errors, write_bytes

LEDGER = "ledger.json"
FORMAT, VERSION = "perfectplay hunt ledger", 1

Box = tuple[int, int]


@dataclass
class Ledger:
    """Bars are as (rows, cols) with rows <= cols; the mirror image of each goes without saying.

    It holds every bar with two or more winning bites, so a hunt for any number can go on from it.
    """

    boxes: list[Box] = field(default_factory=list)
    """The boxes that were solved, in order."""
    several: BiteTable = field(default_factory=dict)
    verified: set[Box] = field(default_factory=set)
    """The bars of `several` that were rebuilt and held against the rules."""

    def add(self, box: Box, bites: BiteTable) -> None:
        """Record a solved box, and the bars with several winning bites in its table."""
        self.boxes.append(box)
        self.several |= {(m, n): wins for (m, n), wins in bites.items() if m <= n and len(wins) > 1}

    def write(self, folder: Path) -> None:
        """Replace the ledger in `folder`."""
        found = [
            {"bar": bar, "winning_bites": wins, "verified": bar in self.verified}
            for bar, wins in sorted(self.several.items())
        ]
        fields = {"format": FORMAT, "version": VERSION, "boxes": self.boxes, "found": found}
        write_bytes(folder / LEDGER, json.dumps(fields).encode() + b"\n")


def _pair(numbers: object) -> tuple[int, int]:
    """Return two whole numbers from JSON, or raise ValueError."""
    match numbers:
        case [int(first), int(second)]:
            return first, second
    raise ValueError(numbers)


def read_ledger(folder: Path) -> Ledger:
    """Return the ledger in `folder`, which is empty if there is none."""
    path = folder / LEDGER
    with storage_errors(f"Cannot read {path}"):
        try:
            text = path.read_bytes()
        except FileNotFoundError:
            return Ledger()
    try:
        fields = json.loads(text)
        if fields["format"] != FORMAT:
            raise ValueError(fields["format"])
        if fields["version"] > VERSION:
            raise StorageError(f"The ledger {path} is in a newer format: upgrade perfectplay.")
        return Ledger(
            [_pair(box) for box in fields["boxes"]],
            {
                _pair(find["bar"]): tuple(map(_pair, find["winning_bites"]))
                for find in fields["found"]
            },
            {_pair(find["bar"]) for find in fields["found"] if find["verified"]},
        )
    except (ValueError, KeyError, TypeError):
        raise StorageError(f"The file {path} is damaged, or is not the ledger of a hunt.") from None


def frontier(boxes: list[Box]) -> list[Box]:
    """Return the boxes that no other of `boxes` contains, fewest rows first."""
    unique = sorted(set(boxes))
    return [
        (m, n)
        for m, n in unique
        if not any(a >= m and b >= n and (a, b) != (m, n) for a, b in unique)
    ]
