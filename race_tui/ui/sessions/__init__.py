"""The screens that browse, tidy and compare saved sessions. Start at browser.py."""
