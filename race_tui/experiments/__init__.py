"""Repeated trials. `race/` and `skeptic/` say what is measured; `runner.py` runs their jobs."""
