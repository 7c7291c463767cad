"""Chomp on any finite poset."""
