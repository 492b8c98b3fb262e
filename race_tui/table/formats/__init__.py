"""Each kind of file, read into a grid of texts. Start at `grid.py`."""
