"""A session as sentences, terminal text, JSON, and a report in HTML or Markdown.

Start at `words.py`, which the screen shares. `listings.py` has the tables that all forms show.
"""
