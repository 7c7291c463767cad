"""Tables as people save them: text, CSV or a workbook, with titles, a header and summary rows.

`read_table` does all of it for a table of any cells. A game's reader, whose files need not be
tables, takes the same steps one by one:

    source      bytes to text: an encoding, a `sep=` line or a workbook
    lines       text to numbered lines, without the blank ones
    titles      the lines above the values
    cells       lines to records, through the `csv` module
    table       the header, and choosing a column
    summaries   totals and averages
"""

from perfectplay.tables.cells import Record as Record
from perfectplay.tables.reader import read_table as read_table
from perfectplay.tables.table import Table as Table
