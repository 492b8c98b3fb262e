"""A race with no person: `oracle.py` answers from a hidden truth.

Start at `blurring.py`, which makes that truth from a precise table. `truth.py` reads it from a
file instead.
"""
