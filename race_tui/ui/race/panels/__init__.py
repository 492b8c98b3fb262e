"""The panels that the race screens share. Start at board.py, which lays them out."""
