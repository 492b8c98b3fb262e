"""Likely completions of the rows with open features, and the models' errors on them."""

import numpy as np
from numpy.typing import NDArray

from race_tui.arrays import Floats, Ints
from race_tui.models.boxes import Boxes
from race_tui.models.cases import Cases
from race_tui.race.guessing.knobs import knob
from race_tui.race.guessing.labels import LabelGuess, chances
from race_tui.race.guessing.numbers import NumberGuess
from race_tui.race.knowledge import Knowledge
from race_tui.race.per_leader import pack, unpack

SAMPLES = 64
"""One bit each in a word."""
_ENTRIES_AT_ONCE = 400_000


class Completions:
    """A set of samples is a word with their bits set."""

    def __init__(self, knowledge: Knowledge, seed: int) -> None:
        self._knowledge, start = knowledge, Boxes.of(knowledge.start)
        layout, models = start.layout, len(knowledge.pool)
        self._numbers = NumberGuess(start)
        self._categories = np.flatnonzero(~layout.is_number)
        shares = start.within(*start.observed_range()).middles()[:, self._categories]
        self._usual_shares = shares.mean(axis=0)
        self.clues = self._clues(self._numbers.filled, shares)
        """The starting table as `LabelGuess` reads it."""
        self._labels = LabelGuess.fit(self.clues, start.labels.T)
        self._category_counts = start.labels.T @ shares + self._usual_shares + 1e-3
        rng = np.random.default_rng([seed, 3])
        half = rng.standard_normal((SAMPLES // 2, len(layout.inputs)))
        self._noise = np.vstack([half, -half]) / np.sqrt((half**2).mean(axis=0))
        self._draws = rng.permuted(
            np.tile((np.arange(SAMPLES) + 0.5) / SAMPLES, (len(layout.features) + 1, 1)), axis=1
        )
        self._turns = rng.integers(SAMPLES, size=len(start))

        self.has_open_features = (start.low < start.high).any(axis=1)
        self.rows = np.flatnonzero(self.has_open_features | (start.labels.sum(axis=1) == 1))
        self.errs = np.zeros((len(start), models), dtype=np.uint64)
        """Rows by models: the samples on which it errs."""
        self.totals = np.zeros((models, SAMPLES), dtype=np.int32)
        """Errors summed over `rows`."""
        levels = knob("levels", (1 / 6, 1 / 2, 5 / 6))
        self._levels = [int(level * SAMPLES) for level in levels]
        self.likely = np.zeros(
            (*start.low.shape, len(levels)) if self.has_open_features.any() else (0, 0, 0)
        )
        """Rows by inputs by a few values that stand for all."""
        self._has_label = np.zeros(start.labels.shape, dtype=np.uint64)
        self._has_category = np.zeros(shares.shape, dtype=np.uint64)
        self._changes = -1

    def _clues(self, scores: Floats, categories: Floats) -> Floats:
        return np.concatenate(
            [scores, 2 * (categories - self._usual_shares)], axis=-1, dtype=np.float32
        )

    def update(self) -> None:
        knowledge = self._knowledge
        stale = self.rows[knowledge.changed_at[self.rows] > self._changes]
        width = max(
            len(knowledge.pool) * len(knowledge.table.classes), knowledge.boxes.low.shape[1]
        )
        step = 1 + _ENTRIES_AT_ONCE // (SAMPLES * width)
        for start in range(0, len(stale), step):
            rows = stale[start : start + step]
            self.totals -= unpack(self.errs[rows][..., None]).sum(axis=0, dtype=np.int32)
            self._sample(rows)
            self.totals += unpack(self.errs[rows][..., None]).sum(axis=0, dtype=np.int32)
        self._changes = knowledge.changes

    def _sample(self, rows: Ints) -> None:
        pool, boxes = self._knowledge.pool, self._knowledge.boxes.take(rows)
        if not self.has_open_features[rows].any():
            is_right = boxes.labels[np.arange(len(rows))[:, None], pool.predict(boxes.low, rows)]
            self.errs[rows] = np.where(is_right, np.uint64(0), ~np.uint64(0))
            return
        layout = boxes.layout
        points = np.repeat(boxes.low[:, None], SAMPLES, axis=1)
        scores = self._numbers.draw(boxes, self._noise, points)
        for feature in layout.category_features:
            part = layout.slices[feature]
            counts = self._category_counts[:, np.searchsorted(self._categories, np.r_[part])]
            chosen = _choose(
                (boxes.labels @ counts * boxes.high[:, part])[:, None], self._draws[feature]
            )
            points[:, :, part] = chosen[..., None] == np.arange(part.stop - part.start)
        labels = np.repeat(boxes.labels.argmax(axis=1)[:, None], SAMPLES, axis=1)
        if boxes.labels.sum() > len(rows):
            clues = self._clues(scores, points[:, :, self._categories]).reshape(labels.size, -1)
            odds = chances(self._labels.evidence(clues), boxes.labels.repeat(SAMPLES, axis=0).T)
            labels = _choose(odds.T.reshape(*labels.shape, -1), self._draws[-1])
        # Rows share their noise, so each pairs its samples with the other rows' differently.
        turned = (
            np.arange(len(rows))[:, None],
            (np.arange(SAMPLES) * (2 * rows[:, None] + 1) + self._turns[rows, None]) % SAMPLES,
        )
        points, labels = points[turned], labels[turned]
        predictions = pool.predict(points.reshape(labels.size, -1), rows.repeat(SAMPLES))
        self.errs[rows] = _as_sets(predictions.reshape(*labels.shape, -1) != labels[..., None])
        self._has_label[rows] = _as_sets(labels[..., None] == np.arange(len(layout.classes)))
        self._has_category[rows] = _as_sets(points[:, :, self._categories] > 0)
        self.likely[rows] = np.sort(points.transpose(0, 2, 1), axis=2)[:, :, self._levels]

    def in_cases(self, rows: Ints, cases: Cases) -> NDArray[np.uint64]:
        """The samples that fall in each case, given each case's row."""
        lacking = ~self._has_category[rows] * (cases.low[:, self._categories] > 0)
        return np.asarray(
            self._has_label[rows, cases.labels] & ~np.bitwise_or.reduce(lacking, axis=1)
        )


def _choose(weights: Floats, draws: Floats) -> Ints:
    """Rows by samples, from weights whose last axis is the options."""
    below = np.cumsum(weights, axis=-1)
    return np.asarray((below < below[..., -1:] * draws[:, None]).sum(axis=-1))


def _as_sets(flags: NDArray[np.bool_]) -> NDArray[np.uint64]:
    """From rows by samples by anything to rows by anything."""
    return pack(np.ascontiguousarray(flags.transpose(0, 2, 1)))[..., 0]
