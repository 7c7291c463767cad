import hashlib
import json
from pathlib import Path

RESULTS = Path(__file__).parents[3] / "results"
SUMMED = json.loads((RESULTS / "families.json").read_text("utf-8"))


def test_the_command_still_prints_what_was_summed_up(cli):
    printed = cli("chomp", "families", 100_000).out
    assert hashlib.sha256(printed.encode()).hexdigest() == SUMMED["sha256"]["100000"]


def test_every_family_is_counted_and_the_page_has_the_counts():
    counts = [each["families"] for each in SUMMED["periods"]]
    firsts = [each["first"]["third"] for each in SUMMED["periods"]]
    assert sum(counts) == SUMMED["third_rows"][1] + 1
    for numbers in counts, firsts:
        assert " | ".join(f"{n:,}" for n in numbers) in (RESULTS / "README.md").read_text("utf-8")
