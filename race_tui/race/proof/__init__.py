"""What holds for every completion of the table: bounds, eliminations, E and J.

Start at `bounds.py`. It sums over rows what `point_rows.py` finds for rows with precise features,
and `case_losses.py` for the others. All losses are in the whole units of `models/loss.py`.
"""
