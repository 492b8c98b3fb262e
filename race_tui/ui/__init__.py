"""The full-screen app, built on Textual.

Start at app.py, and at navigation.py for how one screen leads to another. A screen never imports
the app, and never calls the engine except through `task.py`.
"""
