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

QUADRATIC_VARIANTS = (
    *("--take 2", "--take 2500", "--take any", "--take any --line", "--circle", "--circle --line"),
    *("--first greedy", "--against greedy", "--circle --first greedy"),
    *("--take 2500 --first greedy", "--take any --against greedy"),
)
LINEAR_VARIANTS = ("--ends left", "--first greedy --against greedy")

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


def write_row(folder: Path, count: int, less: int = 0) -> Path:
    """Write the first `count` coins, each `less` so much, to a file in `folder`, and return it."""
    path = folder / f"{count}.txt"
    with path.open("w") as file:
        file.writelines(f"{value - less}\n" for value in islice(sequence(), count))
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


def variant(path: Path, options: str) -> list[str | Path]:
    """Return the command that solves the file at `path` under other rules, with nothing cached."""
    cache = f"NUMBA_CACHE_DIR={path.with_name('empty')}"
    return [
        "env",
        cache,
        *PERFECTPLAY,
        "coins",
        "solve",
        "--json",
        "--file",
        path,
        *options.split(),
    ]


def check_variants(card: Scorecard, folder: Path, repeats: int) -> None:
    """Time 5,000 coins under other rules beside the smallest job, and see how the times grow."""

    def ratio(what: str, one: list[str | Path], other: list[str | Path], target: float) -> None:
        """Check the time of the command `one` over that of the `other`."""
        runs = in_turn([one, other], repeats)
        print(f"{what}: {runs[0]} against {runs[1]}")
        card.at_most("the ratio", runs[0].seconds / runs[1].seconds, target)

    # Coins below 0 keep a greedy player from taking all that a move may.
    counts = (4, 5_000, 10_000, 500_000, 1_000_000)
    four, row, double, half, million = (write_row(folder, n, MODULUS * 2 // 3) for n in counts)
    for options in QUADRATIC_VARIANTS:
        ratio(f"{options}, 5,000 coins over 4", variant(row, options), variant(four, ""), 10)
    card.check("nothing is compiled", not (folder / "empty").exists())
    ratio("--take 5000 over 2", variant(double, "--take 5000"), variant(double, "--take 2"), 3)
    for options in LINEAR_VARIANTS:
        few, every = f"{options} --take 3", f"{options} --take any"
        ratio(f"{every}, 10^6 coins over half", variant(million, every), variant(half, every), 2.5)
        ratio(f"{every} over 3", variant(million, every), variant(million, few), 3)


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
        check_variants(card, folder, repeats)
    # Even one bit a cell would come to thousands of bytes a coin at this size.
    growth = (full.peak_bytes - half.peak_bytes) / 100_000
    card.at_most("bytes for each coin from 100,000 to 200,000", growth, 200)
    check_array(card)
    check_small_row(card, repeats)
    card.exit()


if __name__ == "__main__":
    main()
