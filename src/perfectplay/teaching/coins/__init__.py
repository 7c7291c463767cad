"""Exercises on coins in a row, and their marking."""
