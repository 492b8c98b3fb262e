"""From a grid of texts to typed columns. Start at `columns.py`."""
