"""Remoteness and Grundy values."""
