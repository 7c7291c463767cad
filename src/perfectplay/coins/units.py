"""Coins as the solvers see them: whole numbers, in a Python sequence or a NumPy array."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any, TypeAlias

from perfectplay.coins.exact import Number, to_number, units_from_numbers
from perfectplay.errors import InputError, TooLargeError, require_order
from perfectplay.progress import Progress, unreported

if TYPE_CHECKING:
    from numpy.typing import NDArray

Units: TypeAlias = "Sequence[int] | NDArray[Any]"

CHUNK = 1 << 16  # Coins handled between two chances to report progress or to be interrupted.


def chunks(units: Units, progress: Progress = unreported) -> Iterator[Units]:
    """Yield `units` in short slices, reporting progress before each."""
    for start in range(0, len(units), CHUNK):
        progress(start / len(units))
        yield units[start : start + CHUNK]


def as_ints(units: Units, progress: Progress = unreported) -> Iterator[int]:
    """Yield `units` as Python ints, whose sums cannot wrap."""
    return chain.from_iterable(
        chunk if isinstance(chunk, Sequence) else chunk.tolist()
        for chunk in chunks(units, progress)
    )


def sums_fit_64_bits(units: Units) -> bool:
    """Say whether every sum and difference of the coins, each used once, fits a signed 64 bits."""
    bound = 0
    for chunk in chunks(units):
        ends = (
            (min(chunk), max(chunk)) if isinstance(chunk, Sequence) else (chunk.min(), chunk.max())
        )
        bound += len(chunk) * max(abs(int(end)) for end in ends)
    return bound < 2**63


def total(units: Units) -> int:
    """Return the exact sum of `units`."""
    return sum(
        sum(as_ints(chunk))
        if isinstance(chunk, Sequence) or not sums_fit_64_bits(chunk)
        else int(chunk.sum(dtype="int64"))
        for chunk in chunks(units)
    )


def _whole_array(values: Any) -> "NDArray[Any] | None":
    """Return `values` as an array of integers if it is a NumPy array that holds only those."""
    numpy = sys.modules.get("numpy")  # Whoever passes an array has imported NumPy already.
    if numpy is None or not isinstance(values, numpy.ndarray):
        return None
    if values.ndim != 1:
        raise InputError(f"A row of coins has one dimension, and this array has {values.ndim}.")
    if hasattr(values, "mask"):
        return None  # Looking at each value finds any that is masked.
    if values.dtype.kind == "f":
        # Beyond this, the shortest decimal form of a float is not the integer that it holds.
        exact = 2.0 ** min(52, numpy.finfo(values.dtype).nmant)
        parts = map(numpy.asarray, chunks(values))
        if all(((abs(part) < exact) & (part == numpy.rint(part))).all() for part in parts):
            values = values.astype("int64")
    return numpy.asarray(values) if values.dtype.kind in "iub" else None


def units_from_any(values: Iterable[object]) -> tuple[Units, int]:
    """Return `values` as whole units, and their decimal places. An integer array is not copied."""
    if isinstance(values, str | bytes | bytearray) or not isinstance(values, Iterable):
        raise InputError("Give the coins as a list of numbers; Row.parse reads them from text.")
    require_order(values, "the coins")
    array = _whole_array(values)
    if array is not None:
        return (array.astype("int8") if array.dtype.kind == "b" else array), 0
    numbers: list[Number] = []
    for value in values:
        try:
            numbers.append(value if type(value) is int else to_number(value))
        except (InputError, TooLargeError) as error:
            raise error.at(f"Coin {len(numbers) + 1}") from None
    return units_from_numbers(numbers)
