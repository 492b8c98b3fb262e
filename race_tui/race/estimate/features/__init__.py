"""Guesses at open features, as sampled completions of their rows. Start at `completions.py`."""
