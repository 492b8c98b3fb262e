"""The files that the skeptic commands read and write, and their reports.

Start at `label_table.py` for tables, and at `tree_file.py` for bounds that a user states.
"""
