import pytest

from perfectplay import chomp
from perfectplay.chomp.solver import cache, choose
from perfectplay.chomp.solver import positions as solver

USED = "Using a result from the cache"


@pytest.fixture(autouse=True)
def keep_everything(monkeypatch):
    monkeypatch.setattr(choose, "WORTH_KEEPING_SECONDS", 0)
    monkeypatch.setattr(solver, "SLOW_WORK", 0)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("solve 12x13", "table 13x12"),
        ("solve 12x13", "count 11x13"),
        ("table 4x200", "table 200x4"),
        ("count 4x200", "count 200x4"),
        ("grundy 3x100", "grundy 100x3"),
        ("solve 40,30,20,9 --moves", "solve 40,30,20,9 --moves --json"),
        ("solve 60,40,9,9,9,9", "solve 60,40,9,9,9,8"),
    ],
)
def test_work_is_used_again(cli, first, second):
    fresh = cli("chomp", *second.split(), "--no-cache")
    assert cache.entries() == []
    assert cli("chomp", *first.split()).err == ""
    again = cli("chomp", *second.split())
    assert (USED in again.err, again.out) == (True, fresh.out)
    assert cli("chomp", *second.split(), "--no-cache") == fresh


def test_quick_work_is_not_kept(monkeypatch):
    monkeypatch.setattr(choose, "WORTH_KEEPING_SECONDS", 1000)
    chomp.solve("12x13")
    assert cache.entries() == []


@pytest.mark.parametrize("command", ["solve 12x13", "table 4x200"])
def test_a_damaged_entry_is_solved_again(cli, command):
    right = cli("chomp", *command.split()).out
    for path in list(cache.entries()[0].path.iterdir()):
        data = path.read_bytes()
        path.write_bytes(data[:-9] + bytes([data[-9] ^ 4]) + data[-8:])
        again = cli("chomp", *command.split())
        assert (again.out, USED in again.err) == (right, False)
        assert path.read_bytes() == data


def test_the_least_recently_used_makes_room(cli, monkeypatch):
    for bar in ("12x13", "4x120", "12x13"):
        chomp.solve(bar)
    monkeypatch.setenv("PERFECTPLAY_CACHE_SIZE", str(sum(e.size for e in cache.entries()) + 5000))
    chomp.solve("3x300")
    assert [entry.describe() for entry in cache.entries()] == [
        "tablebase of the 3x300 bar",
        "tablebase of the 12x13 bar",
    ]


def test_listing_and_clearing_touch_only_results(cli):
    chomp.solve("12x13")
    (cache.folder() / "thesis").mkdir()
    assert "tablebase of the 12x13 bar" in cli("cache").out
    assert "Deleted 1 result," in cli("cache", "clear").out
    assert [path.name for path in cache.folder().iterdir()] == ["thesis"]


def test_a_cache_that_cannot_be_written_costs_no_answer(cli, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("PERFECTPLAY_CACHE", str(tmp_path / "file"))
    outcome = cli("chomp", "count", "12x12")
    assert (outcome.out, "could not be kept" in outcome.err) == ("26838\n", True)
