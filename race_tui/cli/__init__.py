"""The `race-tui` command. Start at `main.py`, which lists the commands."""
