"""The commands of a race, one in each file. `main.py` in the folder above lists them."""
