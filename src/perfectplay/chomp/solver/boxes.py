"""Questions about every bar, or every position, in a box."""

from collections.abc import Iterable, Iterator
from typing import Any, Unpack

from perfectplay.chomp.notation import csv_line
from perfectplay.chomp.plain.oracle import Opening, Oracle, search_work, shape_to_solve
from perfectplay.chomp.plain.proofs import bites_of_proved_bar
from perfectplay.chomp.plain.search import PlainSearch
from perfectplay.chomp.position import Bite, BiteTable, Position, canonical
from perfectplay.chomp.settings import Settings, check
from perfectplay.chomp.sieve.plan import budget
from perfectplay.chomp.sieve.plan.costs import ListStorage
from perfectplay.chomp.solver.choose import cached_answer, is_small, oracle_containing, runner_for
from perfectplay.chomp.values.lookup import MAX_PLAIN_VALUES_WORK


def table(rows: int, cols: int, **settings: Unpack[Settings]) -> BiteTable:
    """Find every winning bite of every bar up to `rows` by `cols`, in order of size."""
    check(settings)
    asked = Position.bar(rows, cols)
    box = shape_to_solve(asked)
    openings = _survey(box, asked, settings, True)[1] if box.height > 2 else []
    return table_from(rows, cols, openings)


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
        return sum(1 for _ in _losing_steps(box))
    return _survey(box, asked, settings, False)[0]


def losing_csv(rows: int, cols: int, **settings: Unpack[Settings]) -> Iterator[str]:
    """Solve a box, and yield in pieces a CSV of the row lengths of its losing positions."""
    check(settings)
    asked = Position.bar(rows, cols)
    box, mirrored = canonical(asked), rows > cols
    if box.height <= 2:
        steps = map(Position, _losing_steps(box))
        lines: Iterator[str] = (csv_line(p.mirror() if mirrored else p, rows) for p in steps)
    else:
        oracle, (height, width) = _oracle(box, asked, settings)
        lines = oracle.losing_lines(height, width, (height, width) != (rows, cols))
    yield ",".join(f"row{row}" for row in range(rows)) + "\n"
    yield from lines


def grundy_table(rows: int, cols: int, **settings: Unpack[Settings]) -> dict[tuple[int, int], int]:
    """Find the Grundy value of every bar up to `rows` by `cols`, in order of size."""
    check(settings)
    box = canonical(Position.bar(rows, cols))
    bars = ((m, n) for m in range(1, rows + 1) for n in range(1, cols + 1))
    if search_work(box) <= MAX_PLAIN_VALUES_WORK:
        shapes = PlainSearch(box)
        known = shapes.values()
        return {bar: known[shapes.encode(Position.bar(*sorted(bar)))][1] for bar in bars}
    from perfectplay.chomp.values.bars_kernel import bar_values

    values = cached_answer("grundy", box, settings, lambda: bar_values(box, settings))
    return {bar: values[min(bar)][max(bar)] for bar in bars}


def _losing_steps(box: Position) -> Iterator[tuple[int, int]]:
    """Yield the losing positions of a box of one or two rows, which the two-row proof gives."""
    return ((short + 1, short) for short in range(box.width if box.height == 2 else 1))


def _oracle(box: Position, asked: Position, settings: Settings) -> tuple[Oracle, tuple[int, int]]:
    """Return an oracle that contains a box, and the box's rows and columns as it lies there."""
    tablebase = settings.get("tablebase")
    oracle = (
        tablebase.oracle_containing(box, asked)
        if tablebase
        else oracle_containing(box, asked, settings)
    )
    inside = box if oracle.shape.contains(box) else box.mirror()
    return oracle, (inside.height, inside.width)


def _survey(
    box: Position, asked: Position, settings: Settings, with_openings: bool
) -> tuple[int, list[Opening]]:
    """Return the openings of a canonical box if they are wanted, and otherwise its count.

    A narrow box is solved without keeping its lists.
    """
    if not (settings.get("tablebase") or is_small(box)):
        from perfectplay.chomp.solver import cache

        in_cache = settings.get("cache", True) and cache.tablebases_for(box)
        plan = None if in_cache else budget.choose(box, asked, settings, ListStorage.IF_NEEDED)
        if plan and plan.split.is_narrow:

            def stream() -> tuple[int, list[Opening]]:
                """Run the sieve."""
                from perfectplay.chomp.sieve.narrow.unkept import solve_narrow_box

                with runner_for(plan, settings) as runner:
                    return solve_narrow_box(runner, with_openings)

            kind = "table" if with_openings else "count"
            losing_count, openings = cached_answer(kind, box, settings, stream)
            return losing_count, openings
    oracle, sides = _oracle(box, asked, settings)
    return (0, oracle.openings(*sides)) if with_openings else (oracle.count_inside(*sides), [])
