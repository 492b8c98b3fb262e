"""Repeated trials: protocols, the runner and plots."""
