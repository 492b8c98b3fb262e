"""Files of predictions: classes or probabilities, wide or long. Start at `read.py`."""
