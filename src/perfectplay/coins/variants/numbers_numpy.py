"""Exact whole numbers in NumPy arrays, in the narrowest cells that hold them.

Between 64 bits and Python's own integers, which are many times slower, a number is a complex one:

    number = real * 2^52 + imaginary,   with 0 <= imaginary < 2^52

Both parts are whole and so exact, and NumPy orders complex numbers by their real parts first.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]

_BASE = 2**52


def as_array(numbers: list[int], kind: str) -> Array:
    """Return `numbers` in cells of the NumPy type `kind`, which they must fit."""
    if kind == "complex128":
        return np.array([complex(*divmod(number, _BASE)) for number in numbers])
    return np.array(numbers, kind)


def as_int(cell: Any) -> int:
    """Return the number in one `cell`."""
    return int(cell.real) * _BASE + int(cell.imag) if isinstance(cell, complex) else int(cell)


def minus(one: Array, other: Array, out: Array | None = None) -> Array:
    """Return `one` less `other`, cell by cell, written to `out` if that is given."""
    result: Array = np.subtract(one, other, out=out)
    if result.dtype.kind == "c":
        borrowed = np.floor(result.imag * (1 / _BASE))
        result.real += borrowed
        result.imag -= borrowed * _BASE
    return result
