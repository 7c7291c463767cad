"""The kinds of question on Chomp."""

from perfectplay.chomp.questions.bite import WinningBite
from perfectplay.chomp.questions.label import Label

KINDS = (WinningBite, Label)
