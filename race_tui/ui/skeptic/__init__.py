"""The skeptic's screens. Start at `labels_screen.py`."""
