"""Cells, their notation, and reading and writing tables."""
