"""Users' own models, from files or from Python. Start at `estimators.py`."""
