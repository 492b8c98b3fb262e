"""The session file. Start at `format.py` for its lines and `log.py` for safe writing."""
