"""Marking a table V, and telling a slip from the cells that only inherit it."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import accumulate

from perfectplay.coins.exact import Number, format_number
from perfectplay.coins.reading.number import MEANINGS, parse_value
from perfectplay.coins.tabulation import Table
from perfectplay.errors import InputError, PerfectPlayError
from perfectplay.prose import counted
from perfectplay.teaching.coins.entries import layouts
from perfectplay.teaching.coins.shapes import Layout, Place
from perfectplay.teaching.marks import Marks, Wrong

Values = Mapping[Place, Number]


def mark_values(truth: Table, data: str | bytes, sheet: str | None) -> Marks:
    """Mark a student's table against the `truth`, with the mistakes in the order of filling."""
    notes: list[str] = []
    given = _likeliest(layouts(data, sheet, truth.coins, truth.rules, notes), truth, notes)
    asked = _asked(given, truth, notes)
    given = {place: given[place] for place in asked if place in given}
    working = _Working(truth, given)
    wrong = [working.mistake(place) for place in asked if given.get(place) != truth[place]]
    if wrong and all(given.get(place) == working.margin(place) for place in asked):
        notes.append("The table would be right if V were the mover's lead, and not the total.")
    return Marks(len(asked) - len(wrong), tuple(wrong), tuple(notes))


def _numbers(layout: Layout, cells: set[Place], comma: str) -> Values:
    """Read those of `cells` that `layout` has, with `comma` as `parse_value` takes it."""
    numbers = {}
    for (i, j), (text, where) in layout.entries.items():
        try:
            if (i, j) in cells:
                numbers[i, j] = parse_value(text, comma)
        except PerfectPlayError as error:
            raise error.at(where) from None
    return numbers


def _likeliest(choices: list[Layout], truth: Table, notes: list[str]) -> Values:
    """Return the reading of the whole table that has the most right. Adds to `notes`."""
    readings, errors, cells = [], [], set(truth.order())
    for layout in choices:
        marked = any(not entry.text.isdecimal() for entry in layout.entries.values())
        for comma in MEANINGS if marked else ["separator"]:
            try:
                readings.append((_numbers(layout, cells, comma), layout, comma))
            except PerfectPlayError as error:
                errors.append((layout, error))
    if not any(layout is choices[0] for _, layout, _ in readings):
        raise errors[0][1]

    def fit(values: Values) -> tuple[int, bool]:
        """Count the `values` that are right, and say whether they fill the table."""
        right = sum(truth[place] == value for place, value in values.items())
        return right, all(place in values for place in truth.order())

    given, layout, comma = max(readings, key=lambda reading: fit(reading[0]))
    if not given:
        raise InputError("The table holds no values of V.")
    notes += [layout.note] * bool(layout.note)
    notes += [f"A comma is read as {MEANINGS[comma]}."] * (comma != "separator")
    outside = [e for at, e in layout.entries.items() if at not in cells and e.text.strip("0.,")]
    if outside:
        where = "j = i - 1" if truth.rules.circle else "i > j"
        where = "j is not n" if truth.rules.ends == "left" else where
        notes.append(f"Passed over {counted(len(outside), 'value')} outside V, where {where}.")
    return given


def _asked(given: Values, truth: Table, notes: list[str]) -> list[Place]:
    """List the cells to mark: all, or every other diagonal if that is all. Adds to `notes`."""
    cells, count = list(truth.order()), len(truth.coins)
    if truth.rules.take != 1 or truth.rules.circle or truth.rules.ends == "left":
        return cells
    for kept, parity in [("even", 1), *[("odd", 0)] * (count % 2)]:
        others = [(i, j) for i, j in cells if (j - i) % 2 != parity]
        # The coins may stand on the main diagonal, whichever of the others are filled.
        longer = [(i, j) for i, j in others if i < j]
        for unused in (others, longer * (count % 2 == 0)):
            # A program's array keeps its first value where it is never written.
            fill = {given.get(place) for place in unused} - {None}
            is_fill = fill in ({0}, {-1}) and any({truth[place]} != fill for place in unused)
            if unused and len(unused) < len(cells) and (not fill or is_fill):
                notes.append(f"The table has only the rows of {kept} length.")
                skipped = set(unused)
                return [place for place in cells if place not in skipped]
    return cells


class _Working:
    """What each cell comes to when it is worked out from the student's own shorter rows."""

    def __init__(self, truth: Table, given: Values) -> None:
        """Take the right table and the student's."""
        self.truth, self.given = truth, given
        self.coins = [Fraction(0), *map(Fraction, truth.coins)]
        self.sums = list(accumulate(self.coins))

    def _sum(self, i: int, j: int) -> Fraction:
        """Return the sum of coins i..j, which in a ring may run on past the last."""
        return self.sums[j] - self.sums[i - 1] + self.sums[-1] * (j < i)

    def _own(self, i: int, j: int) -> Fraction:
        """Return the student's V(i,j), or the right one where the cell is empty."""
        return Fraction(self.given.get((i, j), self.truth[i, j]))

    def margin(self, place: Place) -> Fraction:
        """Return by how much the mover ends ahead on the coins of `place`."""
        return 2 * Fraction(self.truth[place]) - self._sum(*place)

    def _results(self, i: int, j: int) -> Iterator[tuple[Fraction, list[Place]]]:
        """Yield V(i,j) by its variant's recurrence or each usual one, and the cells used."""
        if variant := self.truth.variant:
            branches = variant.branches(i, j)
            results = (
                self._sum(*coins) + variant.sign * min(self._own(*at) if at else 0 for at in cells)
                for coins, _, cells in branches
            )
            yield max(results), list(self.truth.cell(i, j).sources)
            return
        if j - i > 1:
            sources = [(i + 2, j), (i + 1, j - 1), (i, j - 2)]
            a, b, c = (self._own(*source) for source in sources)
            yield max(self.coins[i] + min(a, b), self.coins[j] + min(b, c)), sources
        sources = [(i + 1, j), (i, j - 1)]
        if all(source in self.given for source in sources):
            other = min(self._own(*source) for source in sources)
            yield self._sum(i, j) - other, sources

    def mistake(self, place: Place) -> Wrong:
        """Say what is wrong at `place`: it is empty, inherits a mistake, or is a slip."""
        got, right = self.given.get(place), self.truth[place]
        used = next((cells for result, cells in self._results(*place) if result == got), [])
        spoilt = [cell for cell in used if self._own(*cell) != self.truth[cell]]
        state = "empty" if got is None else format_number(got)
        text = f"{_name(place)} is {state}, and should be {format_number(right)}."
        if spoilt:
            text += f" It only inherits that from {' and '.join(map(_name, spoilt))}."
        elif got is not None:
            text += f" This is a slip: {' = '.join(self.truth.cell(*place).steps[-3:])}."
        facts = {"cell": list(place), "given": got, "expected": right, "inherited": bool(spoilt)}
        return Wrong(text, facts)


def _name(place: Place) -> str:
    """Write a cell as `V(i,j)`."""
    return f"V({place[0]},{place[1]})"
