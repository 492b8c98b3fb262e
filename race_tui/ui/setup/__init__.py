"""The screen that sets up a race, step by step.

Start at screen.py. It holds a `Draft`, has the `Preparer` do the slow work on it, and shows the
page that the step's function in pages/ makes of the two.
"""
