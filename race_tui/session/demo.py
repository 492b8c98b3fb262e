"""The demo: which two measurements best tell three kinds of wine apart?

Each pair gets a logistic model. So, as in real life, some candidates are clearly worse and a few
are close. The data is the wine set of Forina and others, which ships with scikit-learn.
"""

from dataclasses import replace
from itertools import combinations

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from race_tui.models.boxes import Boxes
from race_tui.models.importing.estimators import from_estimators
from race_tui.options.oracle import Blurring
from race_tui.race.simulation.blurring import blur
from race_tui.session.problem import Problem
from race_tui.table.read import read_table

_MEASUREMENTS = {
    "malic_acid": "acid",
    "ash": "ash",
    "color_intensity": "color",
    "hue": "hue",
    "proline": "proline",
}
"""Columns of the data, with short names."""
_BLURRING = Blurring(train_share=0.7, seed=7)
"""A typical split: see "The demo" in docs/screen.md."""
_STORY = (
    "Each model tells wines apart by the two measures in its name.",
    "The models learnt from other wines. Of the measures here, 40% are hidden in a range.",
)


def demo_problem() -> Problem:
    """The models learn from the rows that do not race."""
    wine = read_table("wine").table
    columns = [replace(wine.column(name), name=short) for name, short in _MEASUREMENTS.items()]
    simulation = blur(replace(wine, columns=(*columns, wine.label)), _BLURRING)
    assert simulation.test is not None
    known, names = Boxes.of(simulation.test), list(_MEASUREMENTS.values())
    labels = np.array(wine.classes)[known.labels.argmax(axis=1)]
    estimators = {}
    for pair in combinations(names, 2):
        # A column of zeros gets no weight.
        points = known.low * np.isin(names, pair)
        model = make_pipeline(StandardScaler(), LogisticRegression())
        estimators["+".join(pair)] = model.fit(points, labels)
    table, pool = from_estimators(simulation.table, estimators)
    return Problem(table, pool, "wine demo", _STORY, truth=simulation.truth)
