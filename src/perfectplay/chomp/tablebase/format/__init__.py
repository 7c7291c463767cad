"""The files of a tablebase: the header, the mapped lists, and their checks."""
