"""The two data files of a tablebase, mapped into memory as arrays."""

import mmap
import os
from pathlib import Path

import numpy as np

from perfectplay.chomp.sieve.lists.lookup import BAD_DIRECTORY
from perfectplay.chomp.sieve.lists.packing import Lists
from perfectplay.chomp.sieve.lists.store import split_key
from perfectplay.chomp.sieve.lowlevel.intrinsics import Bytes
from perfectplay.chomp.tablebase.format.header import DIRECTORY, LISTS, Header, damaged
from perfectplay.errors import StorageError
from perfectplay.files import storage_errors


def _map(path: Path, size: int, scattered: bool) -> Bytes:
    """Map the first `size` bytes of a file for reading, until the last array over them is gone."""
    if not size:
        return np.frombuffer(b"", np.uint8)
    with storage_errors(f"Cannot read {path}"), path.open("rb") as file:
        if os.fstat(file.fileno()).st_size < size:
            raise damaged(path, f"it is shorter than {size:,} bytes")
        mapped = mmap.mmap(file.fileno(), size, access=mmap.ACCESS_READ)
        if scattered and hasattr(mmap, "MADV_RANDOM"):
            mapped.madvise(mmap.MADV_RANDOM)
    return np.frombuffer(mapped, np.uint8)


def map_lists(folder: Path, header: Header, scattered: bool = False) -> Lists:
    """Return the lists that `header` vouches for.

    `scattered` is for look-ups, where reading ahead would take twenty times as much off the disk.
    """
    directory, data = (
        _map(folder / name, header.file_sizes()[name], scattered) for name in (DIRECTORY, LISTS)
    )
    return Lists(data, directory.view(np.int64), split_key(header.split))


def failed_check(folder: Path, fault: int) -> StorageError:
    """Return the error for a fault that a kernel found."""
    return damaged(folder / (DIRECTORY if fault == BAD_DIRECTORY else LISTS), "a checksum is wrong")
