"""The kinds of poset: their elements, what lies above each, and how each is written."""
