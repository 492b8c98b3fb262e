"""Whole screens and dialogs. Start at live.py, which holds the commands of a running race."""
