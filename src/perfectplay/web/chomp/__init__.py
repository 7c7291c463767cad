"""Chomp on the server."""
