"""Posets on the server."""
