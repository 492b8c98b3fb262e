"""Guesses at what the open cells hold. They steer questions, and never enter a proof.

Start at `guesses.py`. It joins the model of the open labels in `labels/` with the sampled
completions of the open features in `features/`.
"""
