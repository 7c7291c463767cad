import importlib.util
from pathlib import Path

import pytest

from perfectplay import chomp
from perfectplay.chomp import records

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def summarise():
    spec = importlib.util.spec_from_file_location("summarise", ROOT / "results" / "summarise.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def test_what_is_derived_from_the_results_is_up_to_date(summarise):
    for path, text in summarise.summaries().items():
        assert path.read_text("utf-8") == text, path


def test_the_results_agree_with_one_another_and_with_the_solver(summarise):
    known = chomp.table(15, 16) | chomp.table(3, 500) | chomp.table(7, 35)
    for path in summarise.RESULTS.glob("*x*.csv"):
        rows, cols = map(int, path.stem.split("x"))
        table = summarise.read_table(path)
        assert (len(table), max(table)) == (rows * cols - 1, (rows, cols))
        for bar, wins in table.items():
            assert known.setdefault(bar, wins) == wins, (path.name, bar)
    ledger = summarise.read_ledger(summarise.RESULTS / "hunt")
    for (m, n), wins in known.items():
        if m < n and any(m <= rows and n <= cols for rows, cols in ledger.boxes):
            assert ledger.several.get((m, n)) == (wins if len(wins) > 1 else None), (m, n)


def test_the_shipped_records():
    table = records.stored_table()
    assert list(table) == [(m, n) for m in range(1, 23) for n in range(1, 23)]
    several = [item for box in records.long_bars() for item in box.several.items()]
    assert ((10, 42), ((4, 35), (6, 29), (7, 25))) in several
    assert len(dict(several)) == len(several)
