"""Reading positions as people draw, type and save them.

reader      one position
documents   a text or a file, sorted into boards and rows
captions    the words and the code around a board
drawings    lines of text to a grid of symbols
boards      a grid of symbols to a position
rows        a position on each line: lists, tables and judges' files
"""
