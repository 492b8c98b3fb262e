"""Linear models, and their bounds over a box. Start at `pool.py`, then `bounds.py`."""

from race_tui.models.linear.pool import LinearPool, train_linear

__all__ = ["LinearPool", "train_linear"]
