"""Numbering the shapes, and what solving them will cost. No NumPy, so a refusal comes at once."""
