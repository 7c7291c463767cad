"""The `perfectplay coins` commands."""

from perfectplay.cli.coins.commands import app as app
