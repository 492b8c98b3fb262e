"""The screens of `skeptic tree` and `skeptic predict`. Both are built round `credal_view.py`."""
