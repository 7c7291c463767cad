"""Timing whole processes in turn, and printing medians, peak memory and ratios."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

PERFECTPLAY = [sys.executable, "-m", "perfectplay"]


def yardstick(name: str) -> str:
    """Build the C program `yardsticks/NAME.c` for this processor, and return its path."""
    source = Path(__file__).with_name("yardsticks") / f"{name}.c"
    program = source.with_name("built") / name
    program.parent.mkdir(exist_ok=True)
    compiler = os.environ.get("CC", "cc")
    subprocess.run([compiler, "-O3", "-march=native", source, "-o", program], check=True)
    return str(program)


@dataclass(frozen=True)
class Run:
    """What one command cost, and what it printed."""

    seconds: float
    peak_bytes: float
    out: str
    err: str
    each: tuple[float, ...] = ()
    """Where it is a median, the seconds of every run."""

    def __str__(self) -> str:
        """Give the time and the peak memory, and how far the times of a median were apart."""
        spread = f" ({min(self.each):.3f} to {max(self.each):.3f})" if len(self.each) > 1 else ""
        return f"{self.seconds:.3f} s{spread}, {self.peak_bytes / 1e6:,.0f} MB"


def run_once(command: Sequence[str | Path], stdin: Path | None = None) -> Run:
    """Run `command` to its end, reading the file `stdin`; stop the benchmark if it fails."""
    with (
        open(stdin or os.devnull, "rb") as source,
        tempfile.TemporaryFile("w+") as out,
        tempfile.TemporaryFile("w+") as err,
    ):
        began = time.perf_counter()
        process = subprocess.Popen(command, stdin=source, stdout=out, stderr=err)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
        process.returncode = os.waitstatus_to_exitcode(status)
        out.seek(0)
        err.seek(0)
        peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        run = Run(seconds, peak, out.read(), err.read())
    if process.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed: {run.err}")
    return run


def in_turn(
    commands: Sequence[Sequence[str | Path]], repeats: int, stdin: Path | None = None
) -> list[Run]:
    """Run the commands one after another, `repeats` times over, and return the median of each.

    Taking turns lets a slow spell of the machine fall on all of them alike.
    """
    rounds = [[run_once(command, stdin) for command in commands] for _ in range(repeats)]
    return [median(runs) for runs in zip(*rounds, strict=True)]


def median(runs: Sequence[Run]) -> Run:
    """Return the median time and memory of several runs of one command, with its last output."""
    seconds = statistics.median(run.seconds for run in runs)
    peak = statistics.median(run.peak_bytes for run in runs)
    return Run(seconds, peak, runs[-1].out, runs[-1].err, tuple(run.seconds for run in runs))


class Scorecard:
    """Prints each figure beside its target, and remembers whether any was missed."""

    def __init__(self) -> None:
        """Start with nothing missed."""
        self.missed = 0

    def check(self, what: str, met: bool) -> None:
        """Print whether `what` holds, and count it if not."""
        self.missed += not met
        print(f"  {'ok    ' if met else 'MISSED'} {what}", flush=True)

    def at_most(self, what: str, value: float, target: float) -> None:
        """Check a figure against an upper bound."""
        self.check(f"{what}: {value:.3g} (at most {target:g})", value <= target)

    def at_least(self, what: str, value: float, target: float) -> None:
        """Check a figure against a lower bound."""
        self.check(f"{what}: {value:.3g} (at least {target:g})", value >= target)

    def exit(self) -> None:
        """End the process, with status 1 if anything was missed."""
        sys.exit(1 if self.missed else 0)
