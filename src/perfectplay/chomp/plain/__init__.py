"""Proofs, the plain search and the idea of an oracle. No NumPy: this is the code to read first."""
