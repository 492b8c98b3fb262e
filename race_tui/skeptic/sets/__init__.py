"""Credal sets, and exact decisions on them. Start at `credal.py`."""
