"""Cells to and from text.

`intervals.py` reads numbers and `names.py` reads names. `answers.py` reads an answer with both,
and `cells.py` writes a cell.
"""
