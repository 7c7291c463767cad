"""Three rows in quadratic time. Read `plain.py` first; docs/three-rows.md explains the method."""
