"""Questions about every bar, or every position, in a box."""

from collections.abc import Iterable
from typing import Any, Unpack

from perfectplay.chomp import records
from perfectplay.chomp.plain.oracle import Opening, search_work, shape_to_solve
from perfectplay.chomp.plain.proofs import bites_of_proved_bar
from perfectplay.chomp.plain.search import PlainSearch
from perfectplay.chomp.position import Bite, BiteTable, Position, ShownTable, canonical
from perfectplay.chomp.settings import Settings, check, memory_budget
from perfectplay.chomp.sieve.plan.budget import too_large
from perfectplay.chomp.solver.choose import choose, shipped_note
from perfectplay.chomp.solver.keeping import cached_answer
from perfectplay.chomp.solver.method import Job
from perfectplay.chomp.three_rows.costs import BAR_BYTES, PYTHON_BYTES
from perfectplay.chomp.values.costs import MAX_PLAIN_VALUES_WORK
from perfectplay.settings import over_budget


def table(rows: int, cols: int, **settings: Unpack[Settings]) -> BiteTable:
    """Find every winning bite of every bar up to `rows` by `cols`, in order of size."""
    return ShownTable(noted_table(rows, cols, settings)[0])


def noted_table(rows: int, cols: int, settings: Settings) -> tuple[BiteTable, tuple[str, ...]]:
    """Return what `table` does, with a note if it is from the shipped results."""
    check(settings)
    asked = Position.bar(rows, cols)
    job = Job(shape_to_solve(asked), asked, "openings", settings)
    if job.shape.height <= 2:
        _check_memory(asked, settings)
        return table_from(rows, cols, []), ()
    if records.has_table(rows, cols) and (note := shipped_note(job)):
        return records.stored_table(rows, cols), (note,)
    return table_from(rows, cols, choose(job).openings()), ()


def _check_memory(box: Position, settings: Settings) -> None:
    """Refuse a table that needs no solving, and yet would pass the memory budget."""

    def need(bar: Position) -> float:
        """Return the bytes for the table up to `bar`."""
        return PYTHON_BYTES + BAR_BYTES * bar.squares

    if need(box) > 2 * PYTHON_BYTES and need(box) > (budget := memory_budget(settings)):
        error = too_large(box, need(box), budget, lambda bar: need(bar) <= budget)
        raise over_budget(error.message, settings)


def table_from(rows: int, cols: int, openings: Iterable[Opening]) -> BiteTable:
    """Fill a table from the proofs, and from `openings`, which may leave out mirror images."""
    found: dict[tuple[int, int], set[Bite]] = {}
    for height, width, row, col in openings:
        found.setdefault((height, width), set()).add((row, col))
        found.setdefault((width, height), set()).add((col, row))
    return {
        (m, n): bites_of_proved_bar(m, n)
        if min(m, n) <= 2 or m == n
        else tuple(sorted(found[m, n]))
        for m in range(1, rows + 1)
        for n in range(1, cols + 1)
    }


def table_to_json(bites: BiteTable) -> list[dict[str, Any]]:
    """Return the list that `chomp table --format json` prints."""
    return [
        {"bar": list(bar), "winning_bites": [list(bite) for bite in wins]}
        for bar, wins in bites.items()
    ]


def count(rows: int, cols: int, **settings: Unpack[Settings]) -> int:
    """Count the losing positions in a box: the lone poison is one, and the empty board is not."""
    check(settings)
    asked = Position.bar(rows, cols)
    box = canonical(asked)
    if box.height <= 2:
        return box.width if box.height == 2 else 1  # One step for each length of the top row.
    return choose(Job(box, asked, "count", settings)).count()


def grundy_table(rows: int, cols: int, **settings: Unpack[Settings]) -> dict[tuple[int, int], int]:
    """Find the Grundy value of every bar up to `rows` by `cols`, in order of size."""
    check(settings)
    box = canonical(Position.bar(rows, cols))
    bars = ((m, n) for m in range(1, rows + 1) for n in range(1, cols + 1))
    if search_work(box) <= MAX_PLAIN_VALUES_WORK:
        shapes = PlainSearch(box)
        known = shapes.values()
        return {bar: known[shapes.encode((max(bar),) * min(bar))][1] for bar in bars}

    def solve() -> list[list[int]]:
        """Load the kernel, which an answer from the cache does without, and run it."""
        from perfectplay.chomp.values.grundy_kernel import bar_values

        return bar_values(Position.bar(rows, cols), settings)

    values = cached_answer("grundy", box, settings, solve)
    return {bar: values[min(bar)][max(bar)] for bar in bars}
