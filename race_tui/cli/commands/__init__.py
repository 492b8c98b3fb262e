"""The commands of a race. `main.py` in the folder above lists them."""
