"""The bit-parallel sieve, described in docs/sieve.md.

Only `plan` is free of NumPy and Numba, so import the rest where it is needed.
"""
