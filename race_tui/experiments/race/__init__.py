"""Strategies compared over repeated races. Start at `protocol.py`."""
