"""The compiled method, which solves 64 blocks of positions at once, one in each bit of a word."""
