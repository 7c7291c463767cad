"""What a game needs in order to give kinds of question.

A game's `questions` package has `KINDS`, a tuple of subclasses of `Kind`, and a file `words.toml`
with a table for each language. That holds the game's `title`, its `rules`, and each kind's question
under the kind's name. Text between backticks runs from left to right in every language.
"""

from perfectplay.questions.kind import LEVELS, NONE, BestMove, Habits, Kind, Words
from perfectplay.questions.parts import Blank, Cards, Drawing, Form, Grid, Part
from perfectplay.questions.spelling import bare, plain

__all__ = [
    "LEVELS",
    "NONE",
    "BestMove",
    "Blank",
    "Cards",
    "Drawing",
    "Form",
    "Grid",
    "Habits",
    "Kind",
    "Part",
    "Words",
    "bare",
    "plain",
]
