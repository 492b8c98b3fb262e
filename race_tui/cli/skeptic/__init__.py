"""The `skeptic` commands. `main.py` in the folder above lists them."""
