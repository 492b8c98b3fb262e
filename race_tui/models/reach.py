"""The classes that a model can give to each row, over all values of the row's open features."""

from dataclasses import replace

import numpy as np

from race_tui.models.boxes import Boxes
from race_tui.models.cases import group_rows
from race_tui.models.pool import Pool
from race_tui.support.arrays import Bools

_SCORES_AT_ONCE = 50_000
_MOST_TRIED = 12
"""With more candidate classes in a case, and bounds that are only safe, all count as possible."""


def possible_predictions(model: Pool, boxes: Boxes) -> Bools:
    """Rows by classes, with a last column for `NO_CLASS`, for a pool of one model.

    It is exact where the pool's bounds are. Elsewhere it may include a class too many.
    """
    classes = len(boxes.layout.classes)
    possible = np.zeros((len(boxes), classes + 1), dtype=bool)
    points, boxed = (
        np.flatnonzero(~boxes.has_open_features),
        np.flatnonzero(boxes.has_open_features),
    )
    possible[points, model.predict(boxes.low[points], points)[:, 0]] = True
    one_label = np.broadcast_to(np.arange(classes) == 0, boxes.labels.shape)
    unlabelled = replace(boxes, labels=one_label).take(boxed)
    for group in group_rows(unlabelled, boxed, _SCORES_AT_ONCE // classes):
        cases = group.cases
        if not group.open_inputs.size:
            possible[cases.rows, model.predict(cases.low, cases.rows)[:, 0]] = True
            continue
        candidates = model.study_boxes(cases).can_predict(classes)[:, 0]
        is_tried = (candidates.sum(axis=1, keepdims=True) <= _MOST_TRIED) | model.is_exact
        case, label = np.nonzero(candidates & ~is_tried)
        possible[cases.rows[case], label] = True
        # A model can give a class if it could be right with that class as the label.
        case, label = np.nonzero(candidates & is_tried)
        for start in range(0, len(case), len(cases)):
            part = slice(start, start + len(cases))
            tried = replace(cases.take(case[part]), labels=label[part])
            can_be_right = ~model.study_boxes(tried).must_err[:, 0]
            possible[tried.rows[can_be_right], tried.labels[can_be_right]] = True
    return possible
