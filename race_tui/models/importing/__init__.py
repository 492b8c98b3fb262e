"""Users' own models, from Python (`estimators.py`), files (`model_files.py`) or `predictions/`.

A model is first read into a `Portable`, which names its own features and classes. `matching.py`
then puts it on a table.
"""
