"""Solved boxes kept in folders. docs/tablebase-format.md gives the byte layout."""
