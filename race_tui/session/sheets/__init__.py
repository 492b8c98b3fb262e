"""Sheets of questions to fill in elsewhere: `writing.py` exports, `reading.py` applies."""
