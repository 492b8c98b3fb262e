"""A race that is saved as it goes.

Start at `session.py`. `spec.py` describes a race, and `prepare.py` reads its files and trains its
models. `storage/` holds the file format, `sheets/` the questions as tables, `reports/` the output.
"""
