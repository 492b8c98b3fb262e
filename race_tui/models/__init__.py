"""The models that race, as plain data, and what each kind can tell about an imprecise row.

Start at `pool.py` and `study.py`. `families.py` lists the kinds.
"""
