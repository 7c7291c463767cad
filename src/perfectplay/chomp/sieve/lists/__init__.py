"""The packed lists of losing positions: writing, keeping and reading them."""
