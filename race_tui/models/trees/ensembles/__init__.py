"""Forests and boosted trees, and their bounds over a box.

Start at `stored.py`, the plain data. `nodes.py` packs it into arrays, `reach.py` finds the leaves
that a box reaches, `class_maps.py` turns those into classes, and `pool.py` races them.
"""
