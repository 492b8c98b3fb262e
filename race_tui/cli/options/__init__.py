"""The options that commands share, each declared once. Start at `groups.py`.

Nothing here imports the engine until a command runs, so that --help and the first frame are quick.
"""
