"""The confident stop: bets on randomly drawn rows, which hold however bad the guesses are.

docs/confidence.md gives the argument. Start at `audit.py`.
"""
