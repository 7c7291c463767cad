"""Personal sheets of questions, from a class list to a gradebook.

catalog   a game's kinds of question and its words, found by its name
roster    the class list, and when two names are one student
dealing   who gets which question
exercises a class's sheets, and the files that they become
pages     the sheets and the solutions as PDF, through `sheet.typ`
moodle    the same questions as a Moodle bank
key       the key, written and read
answers   what was handed in
grading   the two compared
"""
