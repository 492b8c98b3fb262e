"""Likely completions of the rows with open features, and what the models predict on them."""

from collections.abc import Iterator

import numpy as np

from race_tui.models.boxes import Boxes
from race_tui.models.filling import Filling, choose
from race_tui.models.loss import Loss
from race_tui.race.knowledge import Knowledge
from race_tui.support.arrays import Ints, in_batches

_MOST_POINTS = 640_000
_MOST_ENTRIES = 40_000_000
"""Of points times their scores or inputs. A table past either limit gets fewer samples per row."""
_FEWEST_SAMPLES, _MOST_SAMPLES, _MANY_ROWS = 8, 64, 2000
"""Past so many rows, half as many samples find a proof as quickly."""
_WIDENING = 1.15
"""Inflates the samples' spread, to allow for error in the fitted distribution."""
TRUST_IN_VOTES = 3.0
"""The log odds of a sample's label that all models vote for, against one that none does."""


class Completions:
    """Samples of the rows that had open features at the start. Arrays go by place in `rows`.

    The filling is fitted once, to the starting table, so an answer changes only its own row.
    """

    def __init__(self, knowledge: Knowledge, start: Boxes, rng: np.random.Generator) -> None:
        self._knowledge, self.filling = knowledge, Filling(start, rng)
        # Antithetic normals and stratified uniforms reduce the variance.
        half = rng.standard_normal((len(start.layout.inputs), _MOST_SAMPLES // 2))
        half *= _WIDENING / np.sqrt((half**2).mean(axis=1, keepdims=True))
        self._normals = np.hstack([half, -half])
        evenly = (np.arange(_MOST_SAMPLES) + 0.5) / _MOST_SAMPLES
        self._uniforms = rng.permuted(np.tile(evenly, (len(start.layout.features) + 1, 1)), axis=1)
        self.covers = start.has_open_features
        """Per row of the table."""
        self.rows = np.flatnonzero(self.covers)
        self.place = np.cumsum(self.covers) - 1
        """Per row of the table that it covers, the place in `rows`."""
        rows, models = len(self.rows), len(knowledge.pool)
        self._entries = max(models * len(knowledge.loss.classes), start.low.shape[1])
        room = min(_MOST_POINTS, _MOST_ENTRIES // self._entries) // max(rows, 1)
        most = _MOST_SAMPLES // 2 if rows > _MANY_ROWS else _MOST_SAMPLES
        self.samples = samples = 1 << int(np.log2(np.clip(room, _FEWEST_SAMPLES, most)))
        # Rows share one noise matrix. Permuting it per row keeps their samples uncorrelated.
        in_order = np.tile(np.arange(_MOST_SAMPLES, dtype=np.int8), (rows, 1))
        self._picks = rng.permuted(in_order, axis=1)[:, :samples]

        class_type = np.min_scalar_type(-len(knowledge.loss.classes))
        self.predictions = np.zeros((rows, models, samples), dtype=class_type)
        self.labels = np.zeros((rows, samples), dtype=class_type)
        self.values = np.zeros(((len(knowledge.questions) if rows else 0) + 1, samples))
        """Questions by samples: a number, or the place of a category or class among its names.
        The spare last line takes what is written for cells that are no question."""
        self.quantiles = np.zeros((len(self.values), 3))
        """Of each question's values, at 1/6, 1/2 and 5/6."""
        self.totals = np.zeros((models, samples), dtype=np.int64)
        """Models by samples: the loss on all these rows."""
        self.is_varied = np.zeros(rows, dtype=bool)
        """Whether some model's loss on the row differs between samples."""
        self._stale = knowledge.stale_rows(self.rows)
        self._stale.persist("samples", self.predictions, self.labels, self.values, self.quantiles)
        for places in in_batches(np.arange(rows), models * samples):
            self._count(places)

    def update(self) -> None:
        for places in in_batches(self._stale.places(), self.samples * self._entries):
            self.totals -= self.losses(places).sum(axis=0, dtype=np.int64)
            self._sample(places)
            self._count(places)
            self._stale.mark(places)

    def _count(self, places: Ints) -> None:
        losses = self.losses(places)
        self.totals += losses.sum(axis=0, dtype=np.int64)
        self.is_varied[places] = (losses != losses[..., :1]).any(axis=(1, 2))

    def _sample(self, places: Ints) -> None:
        knowledge, rows, picks = self._knowledge, self.rows[places], self._picks[places]
        boxes = knowledge.boxes.take(rows)
        points = self.filling.draw(boxes, self._normals, self._uniforms, picks)
        flat = knowledge.pool.predict(points.reshape(picks.size, -1), rows.repeat(self.samples))
        predictions = flat.reshape(*picks.shape, -1)
        self.predictions[places] = predictions.transpose(0, 2, 1)

        labels = np.repeat(boxes.labels.argmax(axis=1)[:, None], self.samples, axis=1)
        if (is_open := boxes.labels.sum(axis=1) > 1).any():
            votes = count_votes(predictions[is_open], boxes.labels.shape[1]) / len(knowledge.pool)
            odds = np.exp(TRUST_IN_VOTES * votes) * boxes.labels[is_open, None]
            labels[is_open] = choose(odds, self._uniforms[-1, picks[is_open]])
        self.labels[places] = labels

        questions, slices = knowledge.questions.at[rows], boxes.layout.slices
        values = points[:, :, [part.start for part in slices]]
        for feature in boxes.layout.category_features:
            values[:, :, feature] = points[:, :, slices[feature]].argmax(axis=2)
        self.values[questions[:, :-1]] = values.transpose(0, 2, 1)
        self.values[questions[:, -1]] = labels
        asked, ranks = np.unique(questions), self.samples * np.array([1, 3, 5]) // 6
        self.quantiles[asked] = np.sort(self.values[asked])[:, ranks]

    def losses(self, places: Ints) -> Ints:
        """Places by models by samples."""
        return quick_costs(
            self._knowledge.loss, self.labels[places, None], self.predictions[places]
        )

    def predictions_on(self, rows: Ints, room: int = 1) -> Iterator[tuple[Ints, Ints]]:
        """In batches, any rows of the table: places in `rows`, and those by models by samples.

        A row with precise features has one sample. A batch leaves `room` entries per prediction.
        """
        knowledge, is_covered = self._knowledge, self.covers[rows]
        entries = len(knowledge.pool) * room
        for part in in_batches(np.flatnonzero(is_covered), entries * self.samples):
            yield part, self.predictions[self.place[rows[part]]]
        for part in in_batches(np.flatnonzero(~is_covered), entries):
            precise = rows[part]
            yield part, knowledge.pool.predict(knowledge.boxes.low[precise], precise)[..., None]


def quick_costs(loss: Loss, true: Ints, predicted: Ints) -> Ints:
    """`loss.costs`, but quicker where `true` has far fewer entries than `predicted`."""
    if loss.is_by_class:
        return np.asarray((predicted != true) * loss.costs(true, np.array(-1)))
    return loss.costs(true, predicted)


def count_votes(predictions: Ints, classes: int) -> Ints:
    """The last axis goes from models to classes. A model that gave no class has no vote."""
    lines = predictions.reshape(-1, predictions.shape[-1])
    keys = lines + (1 + (classes + 1) * np.arange(len(lines)))[:, None]
    counts = np.bincount(keys.ravel(), minlength=len(lines) * (classes + 1))
    return counts.reshape(*predictions.shape[:-1], classes + 1)[..., 1:]
