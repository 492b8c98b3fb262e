"""The screens of `skeptic tree` and `skeptic predict`. Start at `credal_view.py`."""
