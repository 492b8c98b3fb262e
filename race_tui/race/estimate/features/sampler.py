"""Likely values for the open features of any row."""

import numpy as np

from race_tui.models.boxes import Boxes
from race_tui.race.estimate.batches import at_most
from race_tui.race.estimate.features.numbers import NumberGuess
from race_tui.support.arrays import Floats, Ints

SAMPLES = 64
_FITTED_ROWS = 2000
_WIDENING = 1.15
"""Of the samples, since the distribution behind them is itself a guess."""


class Sampler:
    """It is fitted once, to the starting table, so an answer changes only its own row's samples."""

    def __init__(self, start: Boxes, rng: np.random.Generator) -> None:
        layout, some = start.layout, start.take(at_most(_FITTED_ROWS, np.arange(len(start)), rng))
        self.observed_range = some.observed_range()
        self._numbers = NumberGuess(some)
        self._is_category = ~layout.is_number
        shares = some.within(*self.observed_range).middles() * self._is_category
        self._usual_shares = shares.mean(axis=0)
        self._category_counts = some.labels.T @ shares + self._usual_shares + 1e-3

        half = rng.standard_normal((len(layout.inputs), SAMPLES // 2))
        half *= _WIDENING / np.sqrt((half**2).mean(axis=1, keepdims=True))
        self._noise = np.hstack([half, -half])
        evenly = (np.arange(SAMPLES) + 0.5) / SAMPLES
        self._uniforms = rng.permuted(np.tile(evenly, (len(layout.features) + 1, 1)), axis=1)

    def centres(self, boxes: Boxes) -> tuple[Floats, Floats]:
        """One typical point per row, and the same on about a unit scale. Labels play no part."""
        points = boxes.within(*self.observed_range).middles()
        scores = self._numbers.centre(boxes, points)
        categories = 2 * (points - self._usual_shares)[:, self._is_category]
        return points, np.hstack([scores.clip(-3, 3), categories])

    def points(self, boxes: Boxes, picks: Ints) -> Floats:
        """Rows by samples by inputs. `picks` are rows by samples, each below `SAMPLES`."""
        points = np.repeat(boxes.low[:, None], picks.shape[1], axis=1)
        self._numbers.draw(boxes, self._noise, picks, points)
        for feature in boxes.layout.category_features:
            part = boxes.layout.slices[feature]
            weights = boxes.labels @ self._category_counts[:, part] * boxes.high[:, part]
            chosen = self.choose(weights[:, None], feature, picks)
            points[:, :, part] = chosen[..., None] == np.arange(part.stop - part.start)
        return points

    def choose(self, weights: Floats, position: int, picks: Ints) -> Ints:
        """An option of one column for each row and sample. The last axis holds their weights."""
        below = np.cumsum(weights, axis=-1)
        uniforms = self._uniforms[position, picks][..., None]
        return np.asarray((below < below[..., -1:] * uniforms).sum(axis=-1))
