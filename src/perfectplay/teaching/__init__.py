"""Setting exercises, and marking what is handed in.

What is particular to a game is in the folder of its name.
"""

from perfectplay.teaching.gradebook import gradebook_csv, save_gradebook
from perfectplay.teaching.marker import mark_table
from perfectplay.teaching.marks import Grade, Marks, Wrong

__all__ = ["Grade", "Marks", "Wrong", "gradebook_csv", "mark_table", "save_gradebook"]
