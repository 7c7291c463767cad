"""Coins in a row on the server."""
