"""A multi-label problem made from scikit-learn's wine data (Forina et al., UCI repository)."""

import numpy as np

from race_tui.skeptic.io.label_table import LabelTable, labelled
from race_tui.table.formats.datasets import named_grid
from race_tui.table.formats.grid import Grid
from race_tui.table.options import ReadOptions

_LABELS = {
    "alcohol": "label:strong",
    "color_intensity": "label:dark",
    "malic_acid": "label:tart",
    "total_phenols": "label:tannic",
    "magnesium": "label:mineral",
}


def demo_table() -> LabelTable:
    """Five measurements become labels, which say whether a wine is above their median."""
    wine = named_grid("wine")[0]
    columns = dict(wine.columns)
    del columns["cultivar"]
    for measurement, label in _LABELS.items():
        values = np.array(columns.pop(measurement), dtype=float)
        columns[label] = tuple(str(int(above)) for above in values > np.median(values))
    grid = Grid("wine", tuple(columns), list(zip(*columns.values(), strict=True)))
    return labelled(grid, (), ReadOptions())
