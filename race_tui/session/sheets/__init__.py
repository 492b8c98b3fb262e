"""Questions on a sheet, answered away from the screen: `writing.py` out, `reading.py` back in."""
