"""Running a program on one input, so that it ends in time and leaves nothing running.

This guards against accidents. The program has all the rights of whoever marks it.
"""

import contextlib
import os
import re
import select
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import psutil

from perfectplay.errors import InputError, quoted
from perfectplay.files import storage_errors

MAX_OUTPUT = 4 << 20  # Bytes, on stdout and stderr together.

_TICK = 0.02  # Seconds between two looks at whether the program has ended.
_GRACE = 0.3  # Seconds for a child that was about to end anyway.
_STOPPING = 2.0  # Seconds to wait for killed processes to go.
# Characters kept at each end of a line. A pattern such as `.*x` takes the square of a line's
# length, and a prompt in an endless loop makes a line of megabytes.
_LINE_END = 1000
_TAG = "PERFECTPLAY_RUN"  # Children inherit it, which finds even those that leave the session.
_COLOURS = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")


class Program(NamedTuple):
    """A command's words, and the folder to run it in if that is not the present one."""

    words: Sequence[str]
    folder: Path | None = None


class Run(NamedTuple):
    """How a run went."""

    output: str
    fault: str | None = None
    """None, or one of "timeout", "flood", "crash" and "children"."""
    how: str = ""
    """The fault, as words that can follow "the program"."""


def run(program: Program, text: str, timeout: float, until: re.Pattern[str] | None = None) -> Run:
    """Run `program` with `text` as its input, for at most `timeout` seconds.

    With `until`, it is stopped once its output has a match, and what it does next is no fault.
    """
    with _started(program, text, until is not None) as child:
        deadline = time.monotonic() + timeout
        status, searched = None, 0
        while status is None and time.monotonic() < deadline and not child.has_flooded:
            status = child.process.poll()  # Before reading, so that its last words are read too.
            child.read(_TICK if status is None else 0)
            if until and len(child.out) > searched:
                searched = len(child.out)
                # The rest of an unfinished line may still be to come, as the 2 of 12 is.
                lines = _text(child.out).rpartition("\n")[0] + "\n"
                if until.search(lines):
                    return Run(lines)
        output = _text(child.out)
        if until and until.search(output):
            return Run(output)
        if child.has_flooded:
            return Run(output, "flood", f"printed more than {MAX_OUTPUT >> 20} MB, and was stopped")
        if status is None:
            return Run(output, "timeout", f"did not end within {timeout:g} s, and was stopped")
        if status:
            return Run(output, "crash", _crash(status, _text(child.err)))
        if child.lingers():
            return Run(output, "children", "left another process running, which was stopped")
        return Run(output)


def last_line(text: str) -> str:
    """Return the last line of `text` that is not blank."""
    return text.rstrip().rpartition("\n")[2].strip()


def _text(data: bytearray) -> str:
    """Return what a program printed, without colours or the middle of a very long line."""
    lines = _COLOURS.sub("", data.decode(errors="replace")).replace("\r\n", "\n").split("\n")
    return "\n".join(
        line if len(line) <= 2 * _LINE_END else f"{line[:_LINE_END]}...{line[-_LINE_END:]}"
        for line in lines
    )


def _crash(status: int, errors: str) -> str:
    """Say how a program failed, from its exit `status` and its stderr."""
    how = f"ended with status {status}" if status > 0 else f"crashed ({signal.strsignal(-status)})"
    # A compiler ends with a picture of the place, and Python with the message.
    found = re.search(r"\berror: .*", errors)
    said = found[0] if found else last_line(errors)
    return f"{how}, saying {quoted(said, 100)}" if said else how


class _Child:
    """A running program, what it has printed, and the processes that it has started."""

    def __init__(self, program: Program, stdin: int, stdout: int, reader: int) -> None:
        """Start `program` on these descriptors. `reader` is our end of its `stdout`."""
        self._tag, self._older = os.urandom(8).hex(), set(psutil.pids())
        self._found: dict[int, psutil.Process] = {}
        with storage_errors(f"Cannot run {program.words[0]}", kind=InputError):
            self.process = subprocess.Popen(
                program.words,
                cwd=program.folder,
                stdin=stdin,
                stdout=stdout,
                stderr=subprocess.PIPE,
                env=os.environ | {_TAG: self._tag, "TERM": "dumb"},
                start_new_session=True,
            )
        assert self.process.stderr is not None
        self.out, self.err = bytearray(), bytearray()
        self._open = {reader: self.out, self.process.stderr.fileno(): self.err}

    @property
    def has_flooded(self) -> bool:
        """Whether it has printed more than the limit."""
        return len(self.out) + len(self.err) > MAX_OUTPUT

    def read(self, seconds: float) -> None:
        """Wait up to `seconds` for output, and add all that is ready to `out` and `err`."""
        if not self._open:
            with contextlib.suppress(subprocess.TimeoutExpired):
                self.process.wait(seconds)
        while not self.has_flooded and self._open:
            if not (ready := select.select(list(self._open), [], [], seconds)[0]):
                return
            seconds = 0
            for stream in ready:
                try:
                    data = os.read(stream, 1 << 16)
                except OSError:  # A terminal ends with an error, where a pipe ends with no bytes.
                    data = b""
                self._open[stream] += data
                if not data:
                    del self._open[stream]

    def family(self) -> list[psutil.Process]:
        """List those of the program and its descendants that are still running."""
        for pid in set(psutil.pids()) - self._older - self._found.keys():
            with contextlib.suppress(psutil.Error, OSError):
                other = psutil.Process(pid)
                if os.getsid(pid) == self.process.pid or _tag_of(other) == self._tag:
                    self._found[pid] = other
        return list(filter(_is_running, self._found.values()))

    def lingers(self) -> bool:
        """Say whether any of the family is still running after a moment's grace."""
        deadline = time.monotonic() + _GRACE
        while (family := self.family()) and time.monotonic() < deadline:
            time.sleep(_TICK)
        return bool(family)

    def stop(self) -> None:
        """End the program and all its descendants, and wait until they have gone."""
        with contextlib.suppress(OSError):
            os.killpg(self.process.pid, signal.SIGKILL)
        with self.process:
            deadline = time.monotonic() + _STOPPING
            while (family := self.family()) and time.monotonic() < deadline:
                for other in family:
                    with contextlib.suppress(psutil.Error):
                        other.kill()
                time.sleep(_TICK / 10)


def _is_running(process: psutil.Process) -> bool:
    """Say whether `process` is there, and has not merely ended unnoticed by its parent."""
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False


def _tag_of(process: psutil.Process) -> str | None:
    """Return the tag of the run that `process` descends from, if there is one."""
    if not process.environ() and _is_running(process):
        time.sleep(_TICK)  # A process shows no environment while it loads its program.
    return process.environ().get(_TAG)


@contextlib.contextmanager
def _started(program: Program, text: str, on_terminal: bool) -> Iterator[_Child]:
    """Start `program` on the input `text`, and stop it on leaving.

    A C library holds output back until the end unless it goes to a terminal, so a program that is
    not going to end needs `on_terminal`.
    """
    if os.name != "posix":
        raise InputError("Programs can be marked only on Linux, on macOS or under WSL.")
    reader, writer = os.openpty() if on_terminal else os.pipe()
    with open(reader, "rb"), open(writer, "wb") as ours, tempfile.TemporaryFile() as stdin:
        stdin.write(text.encode())
        stdin.seek(0)
        child = _Child(program, stdin.fileno(), writer, reader)
        try:
            ours.close()
            yield child
        finally:
            child.stop()
