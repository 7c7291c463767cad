"""The kinds of question on coins in a row."""

from perfectplay.coins.questions.kinds import FillTable, FirstMove, Total

KINDS = (Total, FirstMove, FillTable)
