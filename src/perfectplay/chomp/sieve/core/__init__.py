"""The algorithm: solving one base from the lists of earlier ones."""
