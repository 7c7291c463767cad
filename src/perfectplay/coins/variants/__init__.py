"""Coins under other `Rules`. From the rules up: `moves`, `layout`, `position`, then the methods.

Whatever is left of a row or a ring is an arc, and the player to move gets all of it but what the
other gets from the arc that the move leaves. `values.py` is that recurrence, plainly.
"""
