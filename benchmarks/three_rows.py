"""Time the commands for three rows beside the yardstick, and hold each figure to its target.

    .venv/bin/python benchmarks/three_rows.py [--repeats N]

It builds the yardstick. Exits with 1 if a target is missed.
"""

import argparse

from harness import PERFECTPLAY, Run, Scorecard, in_turn, run_once, yardstick

JOBS = 2
COLS, THIRD = 130_000, 50_000


def chomp(words: str) -> list[str]:
    """Return a command line that uses no stored results."""
    return [*PERFECTPLAY, "chomp", *words.split(), "--no-cache", "--jobs", str(JOBS)]


def timed(commands: dict[str, list[str]], repeats: int) -> list[Run]:
    """Run the commands in turn, and print the median of each under its name."""
    runs = in_turn(list(commands.values()), repeats)
    for name, run in zip(commands, runs, strict=True):
        print(f"{name}: {run}", flush=True)
    return runs


def numbers(run: Run) -> list[list[int]]:
    """Return the first three or four numbers of each line of CSV that a run printed."""
    lines = run.out.splitlines()[1:]
    return [list(map(int, line.replace(",", " ").split()[:4])) for line in lines]


def main() -> None:
    """Take the figures."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--repeats", type=int, default=3)
    repeats, card, program = parser.parse_args().repeats, Scorecard(), yardstick("three_rows")
    run_once(chomp("count 3x20000"))  # Compiles the kernels, if that is still to do.

    ours = [f"table 3x{COLS} --format csv", f"families {THIRD}"]
    commands = {f"three_rows.c {COLS}": [program, str(COLS)], **{w: chomp(w) for w in ours}}
    theirs, table, families = timed(commands, repeats)
    bites = numbers(theirs)
    card.check("the tables agree", [n for n in numbers(table) if min(n[:2]) == 3] == bites)
    card.at_most("table, time over the yardstick's", table.seconds / theirs.seconds, 0.7)
    card.at_most("table, GB", table.peak_bytes / 1e9, 0.6)
    # A family that ends at (n, n, r) is what the bite (2, r) leaves of the bar 3 by n.
    ends = {(last, third) for third, period, last, *_ in numbers(families) if not period}
    bars = {(n, col) for _, n, row, col in bites if row == 2 and col <= THIRD}
    card.check("the families end where the table says", ends == bars | {(2, 1)})
    card.at_most("families, time over the yardstick's", families.seconds / theirs.seconds, 0.5)

    half, whole = timed({w: chomp(w) for w in ("count 3x40000", "count 3x80000")}, repeats)
    card.check("the counts agree", f" {half.out.strip()} " in run_once([program, "40000"]).err)
    card.at_most("count, time when the bar doubles", whole.seconds / half.seconds, 4.6)
    card.exit()


if __name__ == "__main__":
    main()
