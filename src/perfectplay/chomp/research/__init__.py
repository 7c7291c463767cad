"""The search for bars with many winning bites."""
