"""Reading rows as people type and save them. No value is dropped or guessed at without a note.

reader      one row, by way of `plain` and `bulk`, `columns` or `sequence`
several     a row from each line, or from each case of a judge's file
layout      the lines that hold the values, without what `pasted` finds around them
commas, spaces, points      what each mark between two digits means
totals, figures, cases      values that may be no coins
"""

from perfectplay.coins.reading.reader import read_row
from perfectplay.coins.reading.result import Reading
from perfectplay.coins.reading.several import read_cases, read_each_line

__all__ = ["Reading", "read_cases", "read_each_line", "read_row"]
