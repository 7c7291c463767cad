"""The speed and memory targets of coins in a row, beside a yardstick in C.

    python benchmarks/coins.py [YARDSTICK] [--repeats N]

It builds yardsticks/coins.c, unless YARDSTICK is that program built already.
"""

import argparse
import json
import sys
import tempfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from harness import PERFECTPLAY, Run, Scorecard, in_turn, run_once, yardstick

MODULUS = 1_000_000_007

# The sequence is made inside the measured process, so that its array counts in the peak.
HUNDRED_MILLION = f"""
import time, numba, numpy
from perfectplay.coins import solve

@numba.njit
def sequence(count):
    values = numpy.zeros(count, numpy.int64)
    for i in range(1, count):
        values[i] = (values[i - 1] ** 2 + 45) % {MODULUS}
    return values

values = sequence(10**8)
began = time.perf_counter()
print(solve(values).first, time.perf_counter() - began)
"""


def sequence() -> Iterator[int]:
    """Yield the coins of Project Euler's problem 477."""
    value = 0
    while True:
        yield value
        value = (value * value + 45) % MODULUS


def write_row(folder: Path, count: int) -> Path:
    """Write the first `count` coins to a file in `folder`, one a line, and return its path."""
    path = folder / f"{count}.txt"
    with path.open("w") as file:
        file.writelines(f"{value}\n" for value in islice(sequence(), count))
    return path


def solving(path: Path, method: str) -> list[str | Path]:
    """Return the command that solves the file at `path`."""
    return [*PERFECTPLAY, "coins", "solve", "--json", "--method", method, "--file", path]


def race(
    card: Scorecard, program: Path, method: str, path: Path, target: float, repeats: int
) -> Run:
    """Time both programs on `path`, check their answers and the ratio, and return our run."""
    run_once(solving(path, method))  # Compiles, and brings the file into memory.
    ours, theirs = in_turn([solving(path, method), [program, method]], repeats, stdin=path)
    print(f"{method}, {int(path.stem):,} values: {ours}; yardstick {theirs}")
    answer = json.loads(ours.out)
    card.check("the same totals", f"{answer['first']} {answer['second']}" == theirs.out.strip())
    card.at_most("time over the yardstick's", ours.seconds / theirs.seconds, target)
    return ours


def check_array(card: Scorecard) -> None:
    """Solve 10^8 values in a NumPy array, and check the answer and the peak memory."""
    run = run_once([sys.executable, "-c", HUNDRED_MILLION])
    first, seconds = run.out.split()
    print(f"10^8 values in an array: {run}, of which solving takes {float(seconds):.2f} s")
    card.check(f"first total {first}", first == "25044905874565165")
    card.at_most("peak memory in GB", run.peak_bytes / 1e9, 2.5)


def check_small_row(card: Scorecard, repeats: int) -> None:
    """Time the smallest job, and check that it stays clear of the heavy imports."""
    command = [*PERFECTPLAY, "coins", "solve", "3", "10", "2", "1"]
    print(f"coins solve 3 10 2 1: {in_turn([command], repeats)[0]}")
    log = run_once([command[0], "-X", "importtime", *command[1:]]).err
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    light = "typer" in imported and not imported & {"numpy", "numba"}
    card.check("imports neither NumPy nor Numba", light)


def main() -> None:
    """Run every benchmark, and exit with status 1 if a target is missed."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("yardstick", type=Path, nargs="?", help="the built C program")
    parser.add_argument("--repeats", type=int, default=3, help="runs of each command")
    arguments = parser.parse_args()
    program = Path(arguments.yardstick or yardstick("coins")).resolve()
    repeats, card = arguments.repeats, Scorecard()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        race(card, program, "linear", write_row(folder, 10**7), 1.0, repeats)
        full = race(card, program, "quadratic", write_row(folder, 200_000), 0.7, repeats)
        half = run_once(solving(write_row(folder, 100_000), "quadratic"))
    # Even one bit a cell would come to thousands of bytes a coin at this size.
    growth = (full.peak_bytes - half.peak_bytes) / 100_000
    card.at_most("bytes for each coin from 100,000 to 200,000", growth, 200)
    check_array(card)
    check_small_row(card, repeats)
    card.exit()


if __name__ == "__main__":
    main()
