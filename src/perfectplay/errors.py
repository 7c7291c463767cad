"""The errors that the package raises. Each message is one sentence, fit to show to a user."""

from collections.abc import Mapping, Set
from typing import Self

from perfectplay.advice import prefixed


class PerfectPlayError(Exception):
    """The base of every error that is not a fault in the package."""

    @property
    def message(self) -> str:
        """The sentence, which is an `Advice` where there is a way to settle the matter."""
        return self.args[0] if self.args and isinstance(self.args[0], str) else str(self)

    def at(self, place: str) -> Self:
        """Return the same error with its `place`, such as "Line 3", in front."""
        return type(self)(prefixed(f"{place}: ", self.message))


class InputError(PerfectPlayError, ValueError):
    """Text or a value that does not mean a position, a move or a setting."""


class IllegalMoveError(InputError):
    """A well-formed move that the rules do not allow here."""


class TooLargeError(PerfectPlayError, ValueError):
    """A job past a stated limit, or past the memory budget."""


class StorageError(PerfectPlayError):
    """A file or folder that cannot be read, written or trusted."""


class ClusterError(PerfectPlayError):
    """A cluster that cannot do the work."""


def require_order(values: object, what: str) -> None:
    """Refuse a set or a dict, whose order is an accident. `what` names its contents."""
    if isinstance(values, Set | Mapping):
        raise InputError(f"A {type(values).__name__} has no order: give {what} as a list.")


def quoted(text: str, limit: int = 40) -> str:
    """Quote a user's text for a message: on one line, and cut to `limit` characters."""
    return repr(text if len(text) <= limit else text[:limit] + "...")
