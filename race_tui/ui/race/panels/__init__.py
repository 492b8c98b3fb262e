"""The panels that the race screens share. screens/board.py lays them out."""
