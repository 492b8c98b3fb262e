"""Widgets and drawing helpers that more than one screen uses."""
