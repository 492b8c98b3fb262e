"""The `skeptic` commands. Start at `app.py`."""
