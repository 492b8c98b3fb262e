"""From rows of text to a table.

`header.py` finds the table among a file's rows, and `columns.py` decides what each column is.
"""
