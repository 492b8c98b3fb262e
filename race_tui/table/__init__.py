"""Tables of imprecise cells, and reading and writing them. Start at `table.py`, then `read.py`.

A source becomes a grid of texts in `formats/`, and the grid becomes a table in `infer/`.
"""
