"""Proving that a family repeats, and adding the families that do to a band's sheet.

A family is settled once it has ended or is proved to repeat, and so have all before it. The gap
of one that repeats, at the second row q, is gaps[GAPS_AT + q % PERIOD]. Its CEILING is the
greatest gap of it and of all before it.
"""

from perfectplay.chomp.sieve.lowlevel.intrinsics import (
    Bytes,
    Words,
    load_word,
    lowest_bit,
    shift_down,
    store_word,
)
from perfectplay.chomp.three_rows.compiled.sweep_kernel import (
    CEILING,
    DIAGONAL,
    GAPS_AT,
    OPEN,
    PERIOD,
    START,
    Firsts,
    windows_of,
)
from perfectplay.chomp.three_rows.compiled.windows import FULL, Windows, bits_at, set_bit
from perfectplay.chomp.three_rows.layout import BAND, GROUP, LONGEST_CYCLE
from perfectplay.jit import inlined, kernel

PHASES = 12  # Nearly every period divides this, so those families are added a word at a time.
START_UNKNOWN = -1


@inlined
def _state(windows: Windows, second: int) -> tuple[int, int]:
    """Return the first hole from `second` on and the bits from there, or -1 if they do not fit."""
    low_at, _, high_at, _ = windows
    hole = second
    while bits_at(windows, hole) == FULL:
        hole = max(hole + 64, high_at) if hole >= low_at else hole + 64
    hole += lowest_bit(~bits_at(windows, hole))
    if high_at > hole + 64 or bits_at(windows, hole + 64):
        return -1, 0
    return hole, bits_at(windows, hole)


@inlined
def _cycle(records: Words, gaps: Words, third: int, second: int, hole: int, taken: int) -> int:
    """Follow a family from `second` until its state comes back; return the steps, or else 0.

    Every first row from `second` to before `hole` is taken, `taken` has the next 64, and there
    are no more. The gap of each step is written to `gaps`, from the family's GAPS_AT on.

    A step depends only on that state, counted from the second row, and on the earlier families
    whose gaps reach the hole. So when the state is back, after a number of steps that all their
    periods divide, the same steps must follow for ever.
    """
    first_gap, first_taken, phases = hole - second, taken, 1
    for step in range(min(LONGEST_CYCLE, len(gaps) - records[third, GAPS_AT])):
        gap, winning, earlier = hole - second, taken, third - 1
        while earlier >= 0 and records[earlier, CEILING] >= gap:
            period = records[earlier, PERIOD]
            if period:
                bit = gaps[records[earlier, GAPS_AT] + second % period] - gap
                if 0 <= bit < 64:
                    winning |= 1 << bit
                multiple = phases
                while phases % period and phases <= LONGEST_CYCLE:
                    phases += multiple
            earlier -= 1
        if gap <= 0 or winning == FULL:
            return 0
        bit = lowest_bit(~winning)
        gaps[records[third, GAPS_AT] + step] = gap + bit
        taken |= 1 << bit
        if taken == FULL:
            return 0
        filled = lowest_bit(~taken)
        second, hole, taken = second + 1, hole + filled, shift_down(taken, filled)
        if hole - second == first_gap and taken == first_taken and (step + 1) % phases == 0:
            return step + 1
    return 0


@inlined
def _least_period(gaps: Words, at: int, length: int) -> int:
    """Return the least turn that leaves unchanged the cycle of `length` gaps from `at` on."""
    period, place = 1, 0
    while place < length:
        if gaps[at + place] == gaps[at + (place + period) % length]:
            place += 1
        else:
            period, place = period + 1, 0
    return period


@kernel
def settle(
    records: Words, gaps: Words, base: int, begin: int, firsts: Firsts, earlier: Firsts, reach: int
) -> int:
    """Settle families from `begin` on, after the band at `base`; return the first that stays open.

    `firsts` and `earlier` are what `sweep` recorded from `begin` on, in this band and the one
    before. `reach` is the greatest first row in the level of `begin`. This changes `records` and
    `gaps`. The result is START_UNKNOWN if a period starts before what was recorded.
    """
    after = base + BAND
    for third in range(begin, begin + len(firsts)):
        at = ceiling = 0
        if third:
            at = records[third - 1, GAPS_AT] + records[third - 1, PERIOD]
            ceiling = records[third - 1, CEILING]
        records[third, GAPS_AT] = at
        if records[third, PERIOD] == OPEN:
            hole, taken = _state(windows_of(records, third), after)
            length = _cycle(records, gaps, third, after, hole, taken) if hole > reach else 0
            if not length:
                return third
            period = _least_period(gaps, at, length)
            for _ in range(after % period):  # Turn the cycle, until it starts at a multiple.
                for place in range(at + period - 1, at, -1):
                    gaps[place], gaps[place - 1] = gaps[place - 1], gaps[place]
            start, row = after, third - begin
            while start > third:
                second = start - 1
                if second >= base:
                    first = firsts[row, second - base]
                elif second >= base - BAND and row < len(earlier):
                    first = earlier[row, second - base + BAND]
                else:
                    return START_UNKNOWN
                if first != second + gaps[at + second % period]:
                    break
                start = second
            for place in range(at, at + period):
                ceiling = max(ceiling, gaps[place])
            records[third, PERIOD], records[third, START] = period, start
        records[third, CEILING] = ceiling
        reach = max(reach, records[third, DIAGONAL])
    return begin + len(firsts)


@inlined
def _column(index: int, stride: int) -> int:
    """Return the byte at which the column of a band's second row number `index` starts."""
    return (index + index // GROUP) * stride


@kernel
def add_settled(
    sheet: Bytes, patterns: Bytes, records: Words, gaps: Words, base: int, begin: int, end: int
) -> None:
    """Add the settled families from `begin` to before `end` to the sheet of the band at `base`.

    `patterns` is room for PHASES columns, and is all zero. Their bit 64 stands for a gap of 0.
    """
    stride = len(sheet) // (BAND + BAND // GROUP)
    least, greatest = 8 * stride, 0
    for third in range(begin, end):
        period, at = records[third, PERIOD], records[third, GAPS_AT]
        if period and PHASES % period == 0:
            for phase in range(PHASES):
                gap = gaps[at + phase % period]
                set_bit(patterns, phase * stride, 64 + gap)
                least, greatest = min(least, gap), max(greatest, gap)
        elif period:
            for index in range(BAND):
                set_bit(sheet, _column(index, stride), index + gaps[at + (base + index) % period])
        if records[third, DIAGONAL] >= base:
            for group in range(BAND // GROUP):
                level = (group * (GROUP + 1) + GROUP) * stride
                set_bit(sheet, level, records[third, DIAGONAL] - base)
    for index in range(BAND):
        source = (base + index) % PHASES * stride + 8
        target, up = _column(index, stride) + (index >> 3), index & 7
        for word in range(least >> 6, (greatest >> 6) + 2):
            # Two loads a byte apart overlap, and together they hold the shifted word.
            bits = load_word(patterns, source + 8 * word) << up
            bits |= shift_down(load_word(patterns, source + 8 * word - 1), 8 - up)
            store_word(sheet, target + 8 * word, load_word(sheet, target + 8 * word) | bits)
