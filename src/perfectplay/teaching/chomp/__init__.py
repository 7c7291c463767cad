"""Exercises on Chomp, and their marking."""
