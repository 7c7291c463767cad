"""The recurrence of `plain.py`, compiled, for a band of second rows.

The band's sheet is an array of bytes. Each group has a column for each of its second rows, and
one more for its level. In all of them, bit 0 stands for the band's first second row:

    | column 0 | column 1 | ... | column 31 | level | column 32 | ... | column 63 | level | ...

Under a group's floor, every column is full once the level is added. So the least free first row
is in the family's low window, placed at the floor, or else in its high one.
"""

import numpy as np
from numpy.typing import NDArray

from perfectplay.chomp.sieve.lowlevel.intrinsics import (
    Bytes,
    Words,
    count_bits,
    load_word,
    lowest_bit,
    store_word,
    without_refcount,
)
from perfectplay.chomp.three_rows.compiled.windows import FULL, Windows, full_bytes, moved, set_bit
from perfectplay.chomp.three_rows.layout import BAND, GROUP
from perfectplay.jit import inlined, kernel

Firsts = NDArray[np.int32]

# The fields of a family's record. The first four are its Windows.
LOW_AT, LOW, HIGH_AT, HIGH, DIAGONAL, PERIOD, START, GAPS_AT, CEILING = range(9)
FIELDS = 9
OPEN = -1  # The PERIOD of a family that has not ended, and is not yet proved to repeat.


@inlined
def windows_of(records: Words, third: int) -> Windows:
    """Read a family's windows from its record."""
    return (
        records[third, LOW_AT],
        records[third, LOW],
        records[third, HIGH_AT],
        records[third, HIGH],
    )


@inlined
def _take(sheet: Bytes, low_byte: int, high_byte: int, low: int, high: int) -> tuple[int, int, int]:
    """Add to a column the least first row that is free both in it and in a family's windows.

    Return that as a bit of the low window and a bit of the high one, of which at most one is not
    zero, and then the column's low window.
    """
    under, over = load_word(sheet, low_byte), load_word(sheet, high_byte)
    low_room, high_room = ~(under | low), ~(over | high)
    low_bit = low_room & -low_room
    high_bit = high_room & -high_room & -(low_room == 0)  # A branch would often be mispredicted.
    store_word(sheet, low_byte, under | low_bit)
    store_word(sheet, high_byte, over | high_bit)
    return low_bit, high_bit, under | low_bit


@kernel
def sweep(
    sheet: Bytes, floors: Words, records: Words, base: int, begin: int, end: int, firsts: Firsts
) -> bool:
    """Take the third rows from `begin` to before `end` through the band that starts at `base`.

    This changes the `sheet`, each group's floor and the `records`. Unless `firsts` is empty,
    firsts[r - begin, q - base] gets the first row that loses. False means that a set did not
    fit its windows, and that nothing here may be used.
    """
    sheet, records = without_refcount(sheet), without_refcount(records)
    stride = len(sheet) // (BAND + BAND // GROUP)
    top = base + 8 * stride - 256  # No window that starts under this can move past the column.
    for group in range(BAND // GROUP):
        left, floor = base + group * GROUP, floors[group]
        origin = group * (GROUP + 1) * stride - (base >> 3)
        level = origin + GROUP * stride
        for third in range(begin, min(end, left + GROUP)):
            if records[third, PERIOD] == OPEN:
                windows = (floor, 0, floor + 64, 0) if third >= left else windows_of(records, third)
                # The window may rise only past first rows that no later column has.
                place = min(floor, max(windows[LOW_AT], left))
                if max(place, windows[HIGH_AT]) > top:
                    return False
                (_, low, high_at, high), whole = moved(windows, place, sheet, level)
                low_byte, high_byte = origin + (place >> 3), origin + (high_at >> 3)
                common, steps = FULL, GROUP  # `common` is what every column has in its low window.
                before = count_bits(low) + count_bits(high)
                if place >= left + GROUP and third < left and not len(firsts):
                    # Nearly all the work: no family starts or ends here, and nothing is recorded.
                    for _ in range(GROUP):
                        low_bit, high_bit, column = _take(sheet, low_byte, high_byte, low, high)
                        low, high, common = low | low_bit, high | high_bit, common & column
                        low_byte, high_byte = low_byte + stride, high_byte + stride
                else:
                    steps = 0
                    for second in range(max(left, third), left + GROUP):
                        along = (second - left) * stride
                        low_bit, high_bit, column = _take(
                            sheet, low_byte + along, high_byte + along, low, high
                        )
                        if not low_bit | high_bit:
                            return False
                        low, high, common = low | low_bit, high | high_bit, common & column
                        first = (place if low_bit else high_at) + lowest_bit(low_bit | high_bit)
                        steps += 1
                        if len(firsts):
                            firsts[third - begin, second - base] = first
                        if second == third:
                            records[third, DIAGONAL] = first
                        if first == second:
                            records[third, PERIOD], records[third, START] = 0, second
                            common = 0  # The later columns have not been looked at.
                            break
                if not whole or count_bits(low) + count_bits(high) != before + steps:
                    return False
                records[third, LOW_AT], records[third, LOW] = place, low
                records[third, HIGH_AT], records[third, HIGH] = high_at, high
                common |= load_word(sheet, level + (place >> 3))
                floor = max(floor, place + full_bytes(common))
            if records[third, DIAGONAL] >= base:
                set_bit(sheet, level, records[third, DIAGONAL])
        floors[group] = floor
    return True
