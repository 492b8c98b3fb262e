"""Guesses at open labels, by a Bayesian logit model of the votes. Start at `guess.py`."""
