"""The highest point of a window that slides or shrinks, in O(1) for each step of its ends."""

from itertools import accumulate

_SHORT = 32  # It is quicker to look through a window of this length.


class Peaks:
    """Finds the first highest point in any stretch of a list.

    It keeps the answers for the stretches that start or stop at one middle. A window across that
    middle is two of those. One that has left it has moved half its width, and pays for a new one.
    """

    def __init__(self, heights: list[int]) -> None:
        """Keep `heights`, which must not change."""
        self._heights = heights
        self._kept: tuple[int, list[int], list[int]] = (0, [], [])

    def first(self, low: int, high: int) -> int:
        """Return the first index of the largest of `heights[low:high]`."""
        heights = self._heights
        if high - low <= _SHORT:
            return heights.index(max(heights[low:high]), low)
        middle, before, after = self._kept
        if not (0 < middle - low <= len(before) and 0 < high - middle <= len(after)):
            middle, before, after = self._kept = self._around((low + high) // 2, high - low)
        one, other = before[middle - low - 1], after[high - middle - 1]
        return one if heights[one] >= heights[other] else other

    def _around(self, middle: int, reach: int) -> tuple[int, list[int], list[int]]:
        """Return `middle`, and the answers from it backwards and onwards, as far as `reach`."""
        heights = self._heights
        back = range(middle - 1, max(middle - reach, 0) - 1, -1)
        on = range(middle, min(middle + reach, len(heights)))

        def higher(one: int, other: int) -> int:
            """Return the higher of two points, or the earlier where they are level."""
            if heights[one] == heights[other]:
                return min(one, other)
            return one if heights[one] > heights[other] else other

        return middle, list(accumulate(back, higher)), list(accumulate(on, higher))
