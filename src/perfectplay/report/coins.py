"""The facts and the figures of the report's section on coins, all from the solvers."""

from itertools import groupby
from typing import Any

from perfectplay.coins import explainer
from perfectplay.coins.exact import format_number, from_units
from perfectplay.coins.methods import fusion
from perfectplay.coins.row import Row, units_of
from perfectplay.coins.tabulation import Table
from perfectplay.coins.units import as_ints, total
from perfectplay.draw import row_svg, table_svg
from perfectplay.draw.coins import MAX_DRAWN_DIGITS
from perfectplay.errors import TooLargeError

CLASSIC_ROW = (3, 10, 2, 1)

# Past these, the table V would be too small to read on the page.
MAX_COINS = 20
MAX_ROW_CHARACTERS = 140


def check_row(row: Row) -> None:
    """Refuse a row whose table would not fit the page."""
    if len(row) > MAX_COINS:
        raise TooLargeError(
            f"The report takes at most {MAX_COINS} coins, and this row has {len(row):,}."
        )
    table = Table(row)
    longest = max(len(format_number(table[cell])) for cell in table.order())
    if longest > (most := min(MAX_DRAWN_DIGITS, MAX_ROW_CHARACTERS // len(row))):
        raise TooLargeError(
            f"For this many coins the report has room for numbers of {most} characters, "
            f"and the table V has one of {longest:,}."
        )


def section(row: Row, figures: dict[str, str]) -> dict[str, Any]:
    """Return the data of the section for `row`, and add its drawings to `figures`."""
    check_row(row)
    table, explanation = Table(row), explainer.explain(row)
    figures |= {"row": row_svg(row), "table-v": table_svg(table)}
    units, places = units_of(row)

    def written(amount: int) -> str:
        """Write an amount that is given in the row's units."""
        return format_number(from_units(amount, places))

    # A row on which greed happens to work would leave the section without its counterexample.
    classic = Row(CLASSIC_ROW)
    failure = explainer.explain(classic).greedy.text.removeprefix(f"{explainer.GREEDY_RULE} ")
    spare = {"row": str(classic), "text": failure}
    whole, margin = total(units), fusion.margin(units)
    by_places = explanation.odd_or_even
    return {
        "row": str(row),
        "count": len(row),
        "verdict": explainer.verdict(row, explanation.solution),
        "greedy": explanation.greedy.text,
        "counterexample": None if explanation.greedy.mistake else spare,
        "odd-or-even": by_places.text if by_places else explainer.NO_PLACES,
        "principle": explainer.PRINCIPLE,
        "moves": explainer.walk(row, explanation.solution.line or ""),
        "diagonals": [
            [(i, j, format_number(table[i, j])) for i, j in cells]
            for _, cells in groupby(table.order(), lambda cell: cell[1] - cell[0])
        ],
        "fused": list(map(written, fusion.fuse(as_ints(units))[0])),
        "sum": written(whole),
        "margin": written(margin),
        "first": written((whole + margin) // 2),
    }
