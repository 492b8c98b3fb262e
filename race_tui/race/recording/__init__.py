"""What has happened in a race: its moves, their journal and each step's bounds.

Start at `record.py`.
"""
