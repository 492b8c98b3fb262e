"""Models that learn a credal set for each new row from a table. Start at `predictor.py`."""
