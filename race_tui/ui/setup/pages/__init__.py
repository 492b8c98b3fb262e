"""A function for the page of each step, and one for a refusal. Start at reading.py.

None of them does slow work.
"""
