"""Widgets and drawing helpers that more than one screen uses.

Start at spans.py for text, and at line_list.py and text_lines.py for the two widgets that show it.
"""
