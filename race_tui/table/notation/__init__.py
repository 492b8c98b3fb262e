"""Cells to and from text. Start at `cells.py`."""
