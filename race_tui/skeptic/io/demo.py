"""A multi-label problem made from scikit-learn's wine data (Forina et al., UCI repository)."""

from dataclasses import replace

import numpy as np

from race_tui.skeptic.io.label_table import LabelTable, labelled, labelled_like
from race_tui.table.formats.datasets import built_in_grid
from race_tui.table.formats.grid import Grid
from race_tui.table.options import ReadOptions

_LABELS = {
    "alcohol": "label:strong",
    "color_intensity": "label:dark",
    "malic_acid": "label:tart",
    "total_phenols": "label:tannic",
    "magnesium": "label:mineral",
}
_ONE_NEW_ROW_IN = 3


def demo_table() -> LabelTable:
    """Five measurements become labels, which say whether a wine is above their median."""
    return labelled(_grid(), (), ReadOptions())


def demo_split() -> tuple[LabelTable, LabelTable]:
    """Rows to train on, and new rows with their true labels."""
    grid = _grid()
    train = [row for at, row in enumerate(grid.rows) if at % _ONE_NEW_ROW_IN]
    template = labelled(replace(grid, rows=train), (), ReadOptions())
    new = replace(grid, rows=grid.rows[::_ONE_NEW_ROW_IN])
    return template, labelled_like(new, template, ReadOptions())


def _grid() -> Grid:
    wine = built_in_grid("wine")
    columns = dict(wine.columns)
    del columns["cultivar"]
    for measurement, label in _LABELS.items():
        values = np.array(columns.pop(measurement), dtype=float)
        columns[label] = tuple(str(int(above)) for above in values > np.median(values))
    return Grid("wine", tuple(columns), list(zip(*columns.values(), strict=True)))
