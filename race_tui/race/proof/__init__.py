"""What holds for every completion: bounds, eliminations, E and J. Start at `bounds.py`."""
