"""The rules that can be changed: how many coins go, from where, and who is greedy."""

from dataclasses import dataclass, fields
from numbers import Integral
from typing import Any, Literal, TypeAlias, TypedDict

from perfectplay.errors import InputError, quoted

Most: TypeAlias = int | Literal["any"]
Ends: TypeAlias = Literal["both", "left"]
Style: TypeAlias = Literal["perfect", "greedy"]


class Keywords(TypedDict, total=False):
    """The fields of `Rules`, as the keywords of a function."""

    take: Most
    ends: Ends
    circle: bool
    first: Style
    against: Style


@dataclass(frozen=True)
class Rules:
    """One variant of the game. Making one that has no meaning raises InputError."""

    take: Most = 1
    """The most coins that a move takes, or "any"."""
    ends: Ends = "both"
    circle: bool = False
    """Whether the coins lie in a ring, which the first move opens anywhere."""
    first: Style = "perfect"
    against: Style = "perfect"
    """How the second player plays."""

    def __post_init__(self) -> None:
        """Check each rule, and that they go together."""
        if self.take != "any":
            if isinstance(self.take, bool) or not isinstance(self.take, Integral) or self.take < 1:
                raise InputError(
                    "The most coins that a move takes must be a whole number from 1, or any, "
                    f"not {quoted(str(self.take))}."
                )
            object.__setattr__(self, "take", int(self.take))
        if self.ends not in ("both", "left"):
            raise InputError("The ends must be both or left.")
        if self.circle not in (False, True):
            raise InputError("Whether the coins lie in a circle must be True or False.")
        if self.first not in ("perfect", "greedy"):
            raise InputError("The first player must be perfect or greedy.")
        if self.against not in ("perfect", "greedy"):
            raise InputError("The opponent must be perfect or greedy.")
        if self.circle and self.ends == "left":
            raise InputError("A circle has no left end, so its coins cannot go only from the left.")

    @property
    def greedy(self) -> tuple[bool, bool]:
        """Whether seat 0 is greedy, and whether seat 1 is."""
        return self.first == "greedy", self.against == "greedy"

    def most(self, count: int) -> int:
        """Return the most coins that one move takes where `count` are left."""
        return count if self.take == "any" else min(self.take, count)

    def keywords(self) -> dict[str, Any]:
        """Return the keywords that ask for these rules, without those that are as usual."""
        given = ((field, getattr(self, field.name)) for field in fields(self))
        return {field.name: value for field, value in given if value != field.default}


USUAL = Rules()
