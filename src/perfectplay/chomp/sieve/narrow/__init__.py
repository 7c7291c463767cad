"""The narrow method, for a split whose base is one row. It stands in for the waves of `run`."""
