"""Two models set against each other, row by row."""

from dataclasses import dataclass

import numpy as np

from race_tui.race.knowledge import Knowledge
from race_tui.race.proof.point_rows import point_rows
from race_tui.support.arrays import Ints


@dataclass(frozen=True, eq=False)
class HeadToHead:
    """Row numbers, from the first model's side. Each row is in exactly one of the four."""

    won: Ints
    """It loses less than the other model in every completion."""
    lost: Ints
    """It loses more in every completion."""
    level: Ints
    """They lose the same in every completion."""
    open: Ints
    """The open cells decide."""


def head_to_head(knowledge: Knowledge, model: int, other: int) -> HeadToHead:
    """Where the bounds are only safe, a row that is decided may still count as open."""
    rows, boxes = np.arange(len(knowledge.table)), knowledge.boxes
    pair = np.array([model, other])
    terms = np.zeros((len(rows), 2, 2), dtype=np.int64)
    if model != other:
        for part, points in point_rows(knowledge.pool.take(pair), knowledge.loss, boxes, rows):
            terms[part] = points.terms(slice(None), slice(None))
        for duel in knowledge.duels_on_boxes(pair, boxes, rows):
            terms[duel.group.rows] = duel.by_row(duel.losses.terms()).min(axis=1)
    lowest, highest = terms[:, 0, 1], -terms[:, 1, 0]
    won, lost, level = highest < 0, lowest > 0, (lowest == 0) & (highest == 0)
    return HeadToHead(rows[won], rows[lost], rows[level], rows[~(won | lost | level)])
