"""Decision trees and their ensembles. Start at `pool.py`."""
