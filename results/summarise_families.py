"""Sum up what `chomp families` printed, as JSON: the range, each period, and a digest.

Run it from the checkout: `.venv/bin/python results/summarise_families.py families.csv`.
"""

import argparse
import hashlib
import json
from collections import Counter
from collections.abc import Iterable
from typing import Any


def summary(lines: Iterable[str]) -> dict[str, Any]:
    """Sum up the lines of the CSV, which have no line ends.

    The digests are of the whole, and of what the command prints for each power of ten.
    """
    lines = iter(lines)
    digest = hashlib.sha256(f"{next(lines)}\n".encode())
    counts: Counter[int] = Counter()
    first: dict[int, dict[str, Any]] = {}
    digests: dict[str, str] = {}
    for expected, line in enumerate(lines):
        third, period, start, *gaps = map(int, line.replace(",", " ").split())
        if third != expected or len(gaps) != period:
            raise SystemExit(f"The line {line!r} is not the family of a third row of {expected}.")
        counts[period] += 1
        first.setdefault(period, {"third": third, "start": start, "gaps": gaps})
        digest.update(f"{line}\n".encode())
        if third >= 100 and str(third).rstrip("0") == "1":
            digests[str(third)] = digest.hexdigest()
    last = counts.total() - 1
    return {
        "third_rows": [0, last],
        "sha256": digests | {str(last): digest.hexdigest()},
        "periods": [
            {"period": period, "families": counts[period], "first": first[period]}
            for period in sorted(counts)
        ],
    }


def as_json(summed: dict[str, Any]) -> str:
    """Write a summary with a line for each period."""
    head = json.dumps({**summed, "periods": None}, indent=2)
    periods = ",\n".join(f"    {json.dumps(period)}" for period in summed["periods"])
    return head.replace("null", f"[\n{periods}\n  ]")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("csv", type=argparse.FileType(encoding="utf-8"))
    print(as_json(summary(line.rstrip("\n") for line in parser.parse_args().csv)))
