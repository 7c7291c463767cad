"""Subset takeaway, the game of Gale and Neyman."""

from collections.abc import Iterator

from perfectplay.errors import IllegalMoveError, InputError, TooLargeError, quoted
from perfectplay.poset.kinds.poset import Poset, counting_number, numbers_in

Subset = tuple[int, ...]
"""Its members, counted from 1, in order."""

MAX_MEMBERS = 1000


class Subsets(Poset[Subset]):
    """The proper, non-empty subsets of a set, each under those that contain it."""

    noun = "subset"
    rule = "A move takes a subset and all that contain it, and whoever cannot move loses."
    how_to_move = "Type a subset, such as 1 or 1,2"

    def __init__(self, members: int | str, largest: int | str | None = None) -> None:
        """Make the game on the subsets of 1 to `members` that have at most `largest` of them."""
        self.members = count = counting_number(members, "The size of the set")
        if count > MAX_MEMBERS:
            raise TooLargeError(f"The set can have at most {MAX_MEMBERS:,} members.")
        most = count if largest is None else counting_number(largest, "The largest size")
        self.largest = min(most, count - 1)
        self.size, of_size = 0, 1
        for size in range(self.largest):
            of_size = of_size * (count - size) // (size + 1)
            self.size += of_size
        self.text, self.title = f"subsets {count}", f"the proper subsets of a set of {count}"
        if most < count - 1:
            self.text += f" largest {most}"
            self.title = f"the subsets of up to {most} from a set of {count}"

    def lowest(self) -> Iterator[Subset]:
        """Yield the subsets of one member."""
        return self.steps_up(())

    def steps_up(self, element: Subset) -> Iterator[Subset]:
        """Yield the subsets with one member more."""
        for member in range(1, self.members + 1) if len(element) < self.largest else ():
            if member not in element:
                yield tuple(sorted((*element, member)))

    def takes(self, move: Subset, other: Subset) -> bool:
        """Whether `other` contains `move`."""
        return all(map(other.__contains__, move))

    def key(self, element: Subset) -> tuple[int, Subset]:
        """Sort by size, and then by members."""
        return len(element), element

    def name(self, element: Subset) -> str:
        """Write a subset as `1,3`."""
        return ",".join(map(str, element))

    def read(self, text: str) -> Subset:
        """Read `1,3`, `3 1` or `{1, 3}`."""
        subset = tuple(sorted(numbers_in(text) or ()))
        if not subset or len(set(subset)) < len(subset):
            raise InputError(f"{quoted(text)} is not a subset: list each member once, as in 1,3.")
        if subset[0] < 1 or subset[-1] > self.members:
            raise IllegalMoveError(
                f"{quoted(text)} is not a subset here: the members go from 1 to {self.members}."
            )
        if len(subset) > self.largest:
            raise IllegalMoveError(
                f"{quoted(text)} is too large: the size of a subset here is at most {self.largest}."
            )
        return subset
