"""Results that took a while, kept in the user's cache folder within a stated size.

An entry is a folder. It holds either a tablebase, or just the answer of a job that made no lists or
kept none. The cache can only save time: an entry that cannot be read or trusted is
deleted, and one that cannot be written is done without.
"""

import contextlib
import hashlib
import json
import logging
import os
import re
import shutil
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from perfectplay.advice import Advice, Remedy
from perfectplay.chomp.notation import describe
from perfectplay.chomp.position import Position, holds
from perfectplay.chomp.tablebase.format.header import read_header
from perfectplay.errors import InputError, StorageError, quoted
from perfectplay.files import draft_beside, is_draft, storage_errors
from perfectplay.resources import parse_bytes

if TYPE_CHECKING:
    from perfectplay.chomp.sieve.lists.oracle import SieveOracle

DEFAULT_SIZE = "8G"
ABANDONED_SECONDS = 3600  # A draft this old was left by a process that died.

_ANSWER = "answer"
_ENTRY_NAME = re.compile(r"chomp-([a-z]+)-(\d+x\d+|[0-9a-f]{32})")
_log = logging.getLogger(__name__)


class Entry(NamedTuple):
    """One result in the cache."""

    path: Path
    size: int
    last_used: float

    def describe(self) -> str:
        """Say what it holds."""
        _, kind, size = self.path.name.split("-")
        shape = _shape_in(self.path)
        name = describe(shape) if shape else f"the {size} bar" if "x" in size else "a position"
        return f"{kind} of {name}"


def folder() -> Path:
    """Return the folder for results."""
    import platformdirs

    named = os.environ.get("PERFECTPLAY_CACHE")
    return (
        Path(named).expanduser()
        if named
        else platformdirs.user_cache_path("perfectplay") / "results"
    )


def size_limit() -> int:
    """Return the most bytes that the cache may hold."""
    text = os.environ.get("PERFECTPLAY_CACHE_SIZE") or DEFAULT_SIZE
    try:
        return parse_bytes(text)
    except InputError:
        raise InputError(
            f"PERFECTPLAY_CACHE_SIZE must be a size such as 8G, not {quoted(text)}."
        ) from None


def entries() -> list[Entry]:
    """List the entries, the last used first. Anything else in the folder is left alone."""
    found = []
    for path in _children(_ENTRY_NAME.fullmatch):
        with contextlib.suppress(OSError):  # Another process may be deleting it.
            size = sum(file.stat().st_size for file in path.iterdir())
            found.append(Entry(path, size, path.stat().st_mtime))
    return sorted(found, key=lambda entry: -entry.last_used)


def clear() -> list[Entry]:
    """Delete every entry, and return what there was."""
    gone = entries()
    with storage_errors(f"Cannot clear {folder()}"):
        for path in [entry.path for entry in gone] + _children(is_draft):
            shutil.rmtree(path)
    return gone


def _children(is_ours: Callable[[str], object]) -> list[Path]:
    """List the folders in the cache whose names pass `is_ours`."""
    try:
        return [path for path in folder().iterdir() if is_ours(path.name) and path.is_dir()]
    except OSError:
        return []


def _shape_in(path: Path) -> Position | None:
    """Return the shape of the tablebase at `path`, if one can be read there."""
    try:
        return read_header(path).split.shape
    except StorageError:
        return None


def tablebase_for(shape: Position) -> Entry | None:
    """Return the smallest cached tablebase that contains `shape` or its mirror image."""
    size_limit()  # As in `find_answer`.
    for entry in sorted(entries(), key=lambda entry: entry.size):
        held = _shape_in(entry.path)
        if held and holds(held, shape):
            return entry
    return None


def mark_used(path: Path) -> None:
    """Say that an entry is being used, and move it to the end of the queue for deletion."""
    _log.info(Advice("Using a result from the cache", Remedy("cache", "solves it again", False)))
    with contextlib.suppress(OSError):
        now = time.time_ns()  # The file system's own clock can be too coarse to tell entries apart.
        os.utime(path, ns=(now, now))


def discard(path: Path) -> None:
    """Delete a damaged entry."""
    _log.info("A damaged result in the cache is being solved again.")
    shutil.rmtree(path, ignore_errors=True)


def keep_oracle(oracle: "SieveOracle") -> None:
    """Add a solved shape to the cache, if there is room."""
    from perfectplay.chomp.tablebase.building.from_memory import save

    name = _entry_name("tablebase", oracle.shape)
    _keep(name, oracle.nbytes + 4096, lambda draft: save(oracle, draft))


def _entry_name(kind: str, position: Position) -> str:
    """Name the entry that holds one `kind` of result for a position."""
    if position.is_bar:
        return f"chomp-{kind}-{position.height}x{position.width}"
    return f"chomp-{kind}-{hashlib.sha256(str(position.rows).encode()).hexdigest()[:32]}"


def _signed(name: str, text: bytes) -> bytes:
    """Put before `text` a line that checks it, and ties it to the entry called `name`."""
    return hashlib.sha256(name.encode() + text).hexdigest().encode() + b"\n" + text


def find_answer(kind: str, position: Position) -> Any:
    """Return what `keep_answer` was given, as JSON reads it back, or else None."""
    size_limit()  # A wrong setting is better refused before a long job than after it.
    path = folder() / _entry_name(kind, position)
    try:
        data = (path / _ANSWER).read_bytes()
    except OSError:
        return None
    text = data.partition(b"\n")[2]
    if data != _signed(path.name, text):
        discard(path)
        return None
    mark_used(path)
    return json.loads(text)


def keep_answer(kind: str, position: Position, answer: object) -> None:
    """Add an answer that JSON can hold to the cache, if there is room."""
    name = _entry_name(kind, position)
    data = _signed(name, json.dumps(answer).encode())
    _keep(name, len(data), lambda draft: (draft / _ANSWER).write_bytes(data))


def _keep(name: str, size: int, write: Callable[[Path], object]) -> None:
    """Make an entry of `size` bytes with `write`, deleting the least recently used to make room."""
    room = size_limit() - size
    if room < 0:
        return
    target = folder() / name
    draft = draft_beside(target)
    try:
        for path in _children(is_draft):
            if time.time() - path.stat().st_mtime > ABANDONED_SECONDS:
                shutil.rmtree(path, ignore_errors=True)
        draft.mkdir(parents=True)
        if 2 * size > shutil.disk_usage(draft).free:  # The cache never takes the last of a disk.
            return
        shutil.rmtree(target, ignore_errors=True)
        for entry in entries():
            room -= entry.size
            if room < 0:
                shutil.rmtree(entry.path, ignore_errors=True)
        write(draft)
        draft.rename(target)
    except (OSError, StorageError):
        _log.info(f"The result could not be kept in the cache folder {folder()}.")
    finally:
        shutil.rmtree(draft, ignore_errors=True)
