"""The race: bounds, the estimate, the confident stop, strategies and the simulated oracle.

Start at `race.py`, which takes the answers, and `knowledge.py`, which holds the bounds.
"""
