"""A session as text, JSON and charts. Start at `words.py`, which the screen shares."""
