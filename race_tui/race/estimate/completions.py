"""Likely completions of the rows with open features, and the models' errors on them."""

import numpy as np

from race_tui.models.boxes import Boxes
from race_tui.models.cases import Cases
from race_tui.race.estimate.labels import LabelGuess, chances, class_counts
from race_tui.race.estimate.numbers import NumberGuess
from race_tui.race.knowledge import Knowledge
from race_tui.support.arrays import Bools, Floats, Ints, Words, pack, unpack

_SAMPLES = 64
"""A set of samples is a word with their bits set."""
_LIKELY = [_SAMPLES // 6, _SAMPLES // 2, _SAMPLES * 5 // 6]
_MODESTY = 1.15
"""Widens the samples, since the law behind them is itself a guess."""
_ENTRIES_AT_ONCE = 400_000


def share_of(samples: Words) -> Floats:
    return np.asarray(np.bitwise_count(samples) / np.float32(_SAMPLES))


class Completions:
    """The guesses are fitted once, to the starting table, so an answer changes only its row."""

    def __init__(self, knowledge: Knowledge, seed: int) -> None:
        self._knowledge, start = knowledge, Boxes.of(knowledge.start)
        self.has_open_features = np.asarray((start.low < start.high).any(axis=1))
        self._rows = np.flatnonzero(self.has_open_features | ~knowledge.start.label.open)
        self._categories = np.flatnonzero(~start.layout.is_number)
        shares = start.within(*start.observed_range()).middles()[:, self._categories]
        self._usual_shares = shares.mean(axis=0)
        self._category_counts = start.labels.T @ shares + self._usual_shares + 1e-3
        self._numbers = NumberGuess(start)
        self.clues = self._as_clues(self._numbers.filled, shares)
        """The starting table as `LabelGuess` reads it."""
        self._labels = LabelGuess.fit(self.clues, start.labels.T, class_counts(start.labels.T))

        rng = np.random.default_rng([seed, 3])
        half = rng.standard_normal((_SAMPLES // 2, len(start.layout.inputs)))
        self._noise = _MODESTY * np.vstack([half, -half]) / np.sqrt((half**2).mean(axis=0))
        evenly = (np.arange(_SAMPLES) + 0.5) / _SAMPLES
        self._draws = rng.permuted(np.tile(evenly, (len(start.layout.features) + 1, 1)), axis=1)
        # Rows share their noise, so each lines its samples up with the others' in its own way.
        self._orders = rng.permuted(
            np.tile(np.arange(_SAMPLES, dtype=np.int8), (len(start), 1)), axis=1
        )

        self.errs = np.zeros((len(start), len(knowledge.pool)), dtype=np.uint64)
        """Rows by models: the samples on which it errs."""
        self.totals = np.zeros((len(knowledge.pool), _SAMPLES), dtype=np.int32)
        """Errors per sample, on all rows but those whose label alone was open."""
        self.likely = np.zeros((*start.low.shape, len(_LIKELY)))
        """Rows by inputs by a few values that stand for all."""
        self._has_label = np.zeros(start.labels.shape, dtype=np.uint64)
        self._has_category = np.zeros(shares.shape, dtype=np.uint64)
        self._stale = knowledge.stale_rows(self._rows)

    def _as_clues(self, scores: Floats, categories: Floats) -> Floats:
        centred = 2 * (categories - self._usual_shares)
        return np.concatenate([scores, centred], axis=-1, dtype=np.float32)

    def update(self) -> None:
        knowledge = self._knowledge
        stale = self._rows[self._stale.take()]
        scores = len(knowledge.pool) * len(knowledge.table.classes)
        step = 1 + _ENTRIES_AT_ONCE // (_SAMPLES * max(scores, knowledge.boxes.low.shape[1]))
        sampled = self.has_open_features[stale]
        for rows, errs_of in ((stale[sampled], self._sample), (stale[~sampled], self._certain)):
            for start in range(0, len(rows), step):
                part = rows[start : start + step]
                self.totals -= unpack(self.errs[part][..., None]).sum(axis=0, dtype=np.int32)
                self.errs[part] = errs_of(part, knowledge.boxes.take(part))
                self.totals += unpack(self.errs[part][..., None]).sum(axis=0, dtype=np.int32)

    def _certain(self, rows: Ints, boxes: Boxes) -> Words:
        predictions = self._knowledge.pool.predict(boxes.low, rows)
        is_right = boxes.labels[np.arange(len(rows))[:, None], predictions]
        return np.where(is_right, np.uint64(0), ~np.uint64(0))

    def _sample(self, rows: Ints, boxes: Boxes) -> Words:
        points, labels = self._draw(boxes)
        lined_up = np.arange(len(rows))[:, None], self._orders[rows]
        points, labels = points[lined_up], labels[lined_up]
        self._has_label[rows] = _as_sets(labels[..., None] == np.arange(boxes.labels.shape[1]))
        self._has_category[rows] = _as_sets(points[:, :, self._categories] > 0)
        self.likely[rows] = np.sort(points.transpose(0, 2, 1), axis=2)[:, :, _LIKELY]
        flat = points.reshape(labels.size, -1)
        predictions = self._knowledge.pool.predict(flat, rows.repeat(_SAMPLES))
        return _as_sets(predictions.reshape(*labels.shape, -1) != labels[..., None])

    def _draw(self, boxes: Boxes) -> tuple[Floats, Ints]:
        """Rows by samples: the points, and their labels."""
        points = np.repeat(boxes.low[:, None], _SAMPLES, axis=1)
        scores = self._numbers.draw(boxes, self._noise, points)
        for feature in boxes.layout.category_features:
            part = boxes.layout.slices[feature]
            counts = self._category_counts[:, np.searchsorted(self._categories, np.r_[part])]
            weights = boxes.labels @ counts * boxes.high[:, part]
            chosen = _choose(weights[:, None], self._draws[feature])
            points[:, :, part] = chosen[..., None] == np.arange(part.stop - part.start)
        if boxes.labels.sum() == len(boxes):
            return points, np.repeat(boxes.labels.argmax(axis=1)[:, None], _SAMPLES, axis=1)
        clues = self._as_clues(scores, points[:, :, self._categories])
        evidence = self._labels.evidence(clues.reshape(len(boxes) * _SAMPLES, -1))
        odds = chances(evidence, boxes.labels.repeat(_SAMPLES, axis=0).T)
        return points, _choose(odds.T.reshape(len(boxes), _SAMPLES, -1), self._draws[-1])

    def in_cases(self, rows: Ints, cases: Cases) -> Words:
        """The samples that fall in each case, given each case's row."""
        lacking = ~self._has_category[rows] * (cases.low[:, self._categories] > 0)
        elsewhere = np.bitwise_or.reduce(lacking, axis=1)
        return np.asarray(self._has_label[rows, cases.labels] & ~elsewhere)


def _choose(weights: Floats, draws: Floats) -> Ints:
    """Rows by samples, from weights whose last axis is the options."""
    below = np.cumsum(weights, axis=-1)
    return np.asarray((below < below[..., -1:] * draws[:, None]).sum(axis=-1))


def _as_sets(flags: Bools) -> Words:
    """From rows by samples by anything to rows by anything."""
    return pack(np.ascontiguousarray(flags.transpose(0, 2, 1)))[..., 0]
