"""Compiling kernels with Numba, and keeping the machine code in the user's cache folder."""

import hashlib
import logging
import os
import tempfile
import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs
from numba.core import event
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

_log = logging.getLogger(__name__)
_decorating = threading.Lock()  # A server's threads can import two modules of kernels at once.


class _Announcer(event.Listener):  # type: ignore[misc]
    """Says, once in a process, that one of this package's kernels is being compiled."""

    said = False

    def on_start(self, compiling: Any) -> None:
        """Log the note if this is the first of our kernels to be compiled."""
        module = compiling.data["dispatcher"].py_func.__module__ or ""
        if not self.said and module.startswith("perfectplay."):
            self.said = True
            _log.info("Compiling this part of the solver; later runs will skip it.")

    def on_end(self, compiling: Any) -> None:
        """Do nothing: the result follows."""


event.register("numba:compile", _Announcer())


@cache
def _cache_folder(game: str) -> str | None:
    """Make and return a folder for the kernels of the subpackage `game`; None if none can be.

    Numba notices a change only in a kernel's own file, not in the files of the functions that it
    calls. So the folder is named by a hash of all the kernels there, and stale code never runs.
    """
    digest = hashlib.sha256(f"{numba.__version__} {numba.config.BOUNDSCHECK}".encode())
    for path in [Path(__file__), *sorted(Path(__file__).with_name(game).rglob("*.py"))]:
        source = path.read_bytes()
        if b"perfectplay.jit" in source or b"numba" in source:
            digest.update(source)
    root = os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_path("perfectplay")
    folder = Path(root, "compiled", digest.hexdigest()[:16])
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return None
    return str(folder)


def kernel(function: Function) -> Function:
    """Compile `function` on its first call, cached, and free of the GIL so that threads overlap."""
    folder = _cache_folder(function.__module__.split(".")[1])
    # Numba reads this setting as it decorates. It goes back, for the sake of the user's own code.
    with _decorating:
        before, numba.config.CACHE_DIR = numba.config.CACHE_DIR, folder or ""
        try:
            compiled = numba.njit(function, nogil=True, cache=bool(folder), error_model="numpy")
        finally:
            numba.config.CACHE_DIR = before
    return cast(Function, compiled)


def inlined(function: Function) -> Function:
    """Let kernels call `function`, which becomes part of each of them and costs no call."""
    return cast(Function, register_jitable(forceinline=True, error_model="numpy")(function))
