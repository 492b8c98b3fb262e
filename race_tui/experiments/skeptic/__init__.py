"""The experiments on skeptical prediction. Start at `report.py`."""
