"""The speed and memory targets of posets, beside a yardstick in C.

    python benchmarks/poset.py [YARDSTICK] [--repeats N] [--more]

It builds yardsticks/poset.c, unless YARDSTICK is that program built already.
"""

import argparse
import json
import subprocess
import time

from harness import PERFECTPLAY, Run, Scorecard, in_turn, run_once, yardstick

TARGETS = {"5x5x5": 0.25, "4x5x6": 0.4, "2x3x4x4": 0.4}
MORE_BOXES = ["3x3x18", "3x6x7", "4x4x8", "2x8x9", "2x2x2x20", "2x2x4x7", "2x2x2x2x6"]
TOO_LARGE = [
    "--subsets 7",
    "--subsets 25 --largest 2",
    "--box 6x6x6",
    "--box 6x6x6x6",
    "--box 5x5x300",
    "--box 5x5x6 --memory 300M",
    "--box 5x5x6 --grundy",
]


def solving(options: str) -> list[str]:
    """Return the command that solves the poset given by `options`."""
    return [*PERFECTPLAY, "poset", "solve", "--json", "--no-cache", *options.split()]


def race(card: Scorecard, program: str, box: str, target: float, repeats: int) -> Run:
    """Time both programs on `box`, check their answers and the ratio, and return our run."""
    ours, theirs = in_turn([solving(f"--box {box}"), [program, *box.split("x")]], repeats)
    answer, (counts, *moves) = json.loads(ours.out), theirs.out.splitlines()
    print(f"{box}, {answer['positions']:,} positions: {ours}; yardstick {theirs}")
    counted = counts == f"{answer['positions']} positions, {answer['losing']} losing"
    card.check("the same answer", counted and sorted(answer["winning_moves"]) == sorted(moves))
    card.at_most("time over the yardstick's", ours.seconds / theirs.seconds, target)
    return ours


def check_other_kinds(card: Scorecard, runs: dict[str, Run], repeats: int) -> None:
    """Time posets of about the size of the boxes in `runs` that are given in other ways."""
    number = 2 * 3**3 * 5**2 * 7**3
    commands = [solving(f"--divisors {number}"), solving("--subsets 8 --largest 2")]
    divisors, graph = in_turn(commands, repeats)
    print(f"The divisors of {number}, which are the box 2x3x4x4 in another order: {divisors}")
    losing = [json.loads(run.out)["losing"] for run in (divisors, runs["2x3x4x4"])]
    card.check("the same count as the box", losing[0] == losing[1])
    print(f"The complete graph on 8 vertices, {json.loads(graph.out)['positions']:,}: {graph}")


def check_refusals(card: Scorecard) -> None:
    """Time the refusal of each job that is too large."""
    for options in TOO_LARGE:
        began = time.perf_counter()
        refused = subprocess.run(solving(options), capture_output=True, text=True)
        seconds = time.perf_counter() - began
        print(f"{options}: {refused.stderr.strip()}")
        card.check("refused", refused.returncode == 2)
        card.at_most("seconds", seconds, 2)


def main() -> None:
    """Run every benchmark, and exit with status 1 if a target is missed."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("yardstick", nargs="?", help="the built C program")
    parser.add_argument("--repeats", type=int, default=3, help="runs of each command")
    parser.add_argument("--more", action="store_true", help="race on seven more boxes")
    arguments = parser.parse_args()
    program, card = arguments.yardstick or yardstick("poset"), Scorecard()
    run_once(solving("--box 4x5x5"))  # Compiles.
    targets = TARGETS | dict.fromkeys(MORE_BOXES if arguments.more else [], 0.4)
    runs = {box: race(card, program, box, most, arguments.repeats) for box, most in targets.items()}
    card.at_most("peak memory of 5x5x5 in GB", runs["5x5x5"].peak_bytes / 1e9, 0.5)
    check_other_kinds(card, runs, arguments.repeats)
    check_refusals(card)
    card.exit()


if __name__ == "__main__":
    main()
