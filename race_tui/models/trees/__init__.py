"""Decision trees and their ensembles. Start at `pieces.py`, the study that both kinds share."""
