"""Linear models, and their bounds over a box. Start at `pool.py`, then `bounds.py`.

`conditions.py` turns "this model is right" into linear inequalities, and `feasibility.py` decides
whether two of those can hold at one point of a box.
"""

from race_tui.models.linear.pool import LinearPool
from race_tui.models.linear.training import train_linear

__all__ = ["LinearPool", "train_linear"]
