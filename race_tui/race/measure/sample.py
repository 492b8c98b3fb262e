"""A stratified random sample: what it says about a score, and which rows to draw next.

Each stratum has one random order. Its sample is the rows before the first that is still to be
asked about, so undoing, resuming and answering out of turn need no bookkeeping.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from race_tui.models.metrics import Metric, ratio
from race_tui.race.measure.survey import Survey
from race_tui.race.measure.wilson import Z, wilson
from race_tui.support.arrays import Bools, Floats, Ints

OPEN = -2
"""In place of a class, where a model's prediction depends on open features."""
_FEWEST_DRAWS = 20
"""A smaller sample is not called a measurement."""
_PRIOR_ROWS = 2
"""Pseudo-rows of each extreme outcome, so that no stratum looks certain. The strata share them
by how far they can move the statistic."""
_GUESSED_ROWS = 40
"""The weight of a stratum's guessed doubt in the allocation."""
_BANDWIDTH = 0.3
"""In log odds of doubt: how alike the strata are that pool their rows for the allocation.
Its own rows alone would starve a stratum with no mistake seen, and bias the score upwards."""
_THIN_CLASS = 30
"""With fewer drawn rows, a class's figures get at least the width of Wilson's interval."""
_PROBES = 16
"""The rows of a stratum from which the range of its values is estimated."""


class Statistic(Protocol):
    """A score from 0 to 1 of a confusion matrix, such as a `Metric`."""

    def score(self, confusion: Floats) -> Floats: ...
    def slope(self, confusion: Floats) -> Floats: ...


class Outputs(NamedTuple):
    """One model's classes, per row."""

    said: Ints
    """A class, `NO_CLASS` or `OPEN`."""
    usual: Ints
    """The auxiliary variable: the class before any answer, which is mostly the same as `said`."""


class Measured(NamedTuple):
    """A value with its 95% interval."""

    value: float
    low: float
    high: float
    skipped: float
    """How much of the interval's width comes from rows that count both ways."""


class Frame(NamedTuple):
    """The sampling frame: the rows in the order in which they are drawn, stratum after stratum."""

    survey: Survey
    sizes: Ints
    order: Ints
    stratum: Ints
    turn: Ints
    """Like `stratum`, per place in `order`: how many of its stratum come before it."""

    @classmethod
    def of(cls, survey: Survey, lots: Ints) -> "Frame":
        """Within a stratum, rows are drawn by rising lot, after those that come first."""
        order = np.lexsort((lots, ~np.isin(np.arange(len(lots)), survey.first), survey.strata))
        stratum = survey.strata[order]
        return cls(survey, np.bincount(stratum), order, stratum, _turns(stratum))


def _turns(strata: Ints) -> Ints:
    return np.arange(len(strata)) - np.searchsorted(strata, strata)


def _moments(sums: Floats) -> tuple[Floats, Floats]:
    """The means and the variances, from counts, sums and sums of squares."""
    mean, square = ratio(sums[1:], sums[0])
    return mean, np.maximum(square - mean**2, 0)


class Sample:
    """The sample at one moment. It keeps copies, so it stays as it is."""

    def __init__(
        self,
        frame: Frame,
        is_waiting: Bools,
        labels: Bools,
        models: Sequence[Outputs],
        metric: Metric,
    ) -> None:
        """`labels` are rows by their possible classes. `is_waiting` marks the rows to ask about."""
        self._frame, self._metric, sizes = frame, metric, frame.sizes
        self._waiting = np.flatnonzero(is_waiting[frame.order])
        self._counts = sizes.copy()
        np.minimum.at(self._counts, frame.stratum[self._waiting], frame.turn[self._waiting])
        drawn = np.flatnonzero(frame.turn < self._counts[frame.stratum])
        probes = np.flatnonzero(frame.turn < _PROBES)
        rows, probed = frame.order[drawn], frame.order[probes]
        self._strata, self._probed_strata = frame.stratum[drawn], frame.stratum[probes]
        self._weights = (sizes / np.maximum(self._counts, 1))[self._strata]
        self._classes = labels.shape[1]
        self._labels = labels[rows]
        self._models = [Outputs(said[rows], usual[rows]) for said, usual in models]
        self._probed = [usual[probed] for _, usual in models]
        self._usual_counts = [np.bincount(usual, minlength=self._classes) for _, usual in models]

    @property
    def size(self) -> int:
        """The drawn rows, without those of the strata that are wholly known."""
        return int(self._counts[self._counts < self._frame.sizes].sum())

    @cached_property
    def score(self) -> Measured | None:
        """The first model's, once the sample is large enough and each stratum has a variance."""
        is_ready = (self._counts >= np.minimum(self._frame.sizes, 2)).all()
        is_enough = self.size >= _FEWEST_DRAWS or not len(self._waiting)
        return self.measure(self._metric) if is_ready and is_enough else None

    def _confusion(self, model: int, true: Ints, said: Ints) -> Floats:
        """The table as if `usual` were right on every row, corrected by the weighted sample.

        This difference estimator keeps the known counts of the predicted classes.
        """
        classes, usual = self._classes, self._models[model].usual
        cells = true * (classes + 1) + said % (classes + 1)
        counts = np.bincount(cells, self._weights, classes * (classes + 1)).reshape(classes, -1)
        unseen = self._usual_counts[model] - np.bincount(usual, self._weights, classes)
        return np.maximum(counts + np.eye(classes, classes + 1) * unseen[:, None], 0)

    @cached_property
    def _likely(self) -> list[Floats]:
        """Per model, its confusion matrix if the first model is right wherever it can be."""
        said = [np.where(each.said == OPEN, each.usual, each.said) for each in self._models]
        is_said = np.arange(self._classes) == said[0][:, None]
        true = (self._labels * (np.int8(1) + is_said)).argmax(axis=1)
        return [self._confusion(model, true, each) for model, each in enumerate(said)]

    @property
    def confusion(self) -> Floats:
        """The first model's, estimated for the whole table."""
        return self._likely[0]

    def _slopes(self, statistic: Statistic, signs: Sequence[int]) -> list[Floats]:
        return [sign * statistic.slope(self._likely[at]) for at, sign in enumerate(signs)]

    def _extreme(self, slopes: Sequence[Floats]) -> tuple[Ints, list[Ints]]:
        """The true classes and each model's, with skipped cells filled to maximise the sum."""
        true = self._labels.argmax(axis=1)
        is_open = np.count_nonzero(self._labels, axis=1) > 1
        if len(rows := np.flatnonzero(is_open)):
            # Indexing with OPEN and NO_CLASS reaches the last two columns.
            wider = (np.insert(each, -1, each.max(axis=1), axis=1) for each in slopes)
            sums = sum(each.T[of.said[rows]] for each, of in zip(wider, self._models, strict=False))
            true[rows] = np.where(self._labels[rows], sums, -np.inf).argmax(axis=1)
        return true, [
            np.where(of.said == OPEN, each[:, :-1].argmax(axis=1)[true], of.said)
            for each, of in zip(slopes, self._models, strict=False)
        ]

    def _values(self, slopes: Sequence[Floats], true: Ints, said: Sequence[Ints]) -> Floats:
        """Per drawn row, what it adds to the linearised statistic beyond its usual outcome."""
        parts = zip(slopes, said, self._models, strict=False)
        return np.asarray(sum(s[true, each] - s[of.usual, of.usual] for s, each, of in parts))

    def _ends(self, slopes: Sequence[Floats]) -> Floats:
        """2 by strata: the least and the greatest value of a typical row."""
        parts = zip(slopes, self._probed, strict=False)
        values = np.sum([s.T[usual] - s[usual, usual, None] for s, usual in parts], axis=0)
        strata = self._probed_strata
        sums = [np.bincount(strata, ends) for ends in (values.min(axis=1), values.max(axis=1))]
        return np.asarray(sums / np.bincount(strata))

    def _sums(self, values: Floats) -> Floats:
        """3 by strata: the count of the drawn rows, and the sums of their values and squares."""
        return np.array([np.bincount(self._strata, values**n, len(self._counts)) for n in range(3)])

    def measure(self, statistic: Statistic, signs: Sequence[int] = (1,)) -> Measured:
        """The first model's score or, with the signs (1, -1), its lead over the second."""
        slopes, sizes, counts = self._slopes(statistic, signs), self._frame.sizes, self._counts
        ends = self._ends(slopes)
        sway = sizes * (counts < sizes) * (ends[1] - ends[0])
        prior = _PRIOR_ROWS * sway / (sway.sum() or 1)
        pseudo_rows = prior * np.array([(ends**n).sum(axis=0) for n in range(3)])
        freedom, found = np.maximum(counts + pseudo_rows[0].clip(max=1) - 1, 1), []
        for side in (-1, 1):
            true, said = self._extreme([side * slope for slope in slopes])
            scores = [statistic.score(self._confusion(at, true, of)) for at, of in enumerate(said)]
            score, sums = float(np.dot(signs, scores)), self._sums(self._values(slopes, true, said))
            means, variances = _moments(sums + pseudo_rows)
            variance = float(sizes * (sizes - counts) @ (variances / freedom))
            if len(signs) > 1:
                found.append((score, score + side * Z * variance**0.5))
                continue
            smoothed = score + float((sizes - counts) @ (means - _moments(sums)[0]))
            found.append((score, wilson(score, variance, smoothed)[side > 0]))
        (worst, low), (best, high) = found
        jump = sum(sign * self._jump(statistic, at) for at, sign in enumerate(signs))
        return Measured((worst + best) / 2, low + min(jump, 0), high + max(jump, 0), best - worst)

    def _jump(self, statistic: Statistic, model: int) -> float:
        """How a mean over classes falls if those that the sample lacks do occur, and are missed."""
        confusion = self._likely[model].copy()
        confusion[confusion.sum(axis=1) == 0, -1] = 1e-12 if len(self._waiting) else 0
        return float(statistic.score(confusion) - statistic.score(self._likely[model]))

    def measure_class(self, statistic: Statistic, given: int) -> Measured:
        """A statistic of one class, no surer than the drawn rows that were `given` it can make it.

        The strata's variances cannot show that a class among many has hardly been drawn.
        """
        weights = self._weights[self._models[0].usual == given]
        rows, drawn = int(self._usual_counts[0][given]), int((weights > 1).sum())
        unsettled = rows - len(weights) + drawn
        per_row = unsettled * max(unsettled / max(drawn, 0.5) - 1, 0) / max(rows, 1) ** 2
        measured = self.measure(statistic)
        if drawn >= _THIN_CLASS or not per_row:
            return measured
        share = float(np.clip(measured.value, 1e-6, 1 - 1e-6))
        low, high = wilson(share, share * (1 - share) * per_row)
        return measured._replace(low=min(low, measured.low), high=max(high, measured.high))

    def _spread(self) -> Floats:
        """Per stratum, the variance that one draw would leave, by the guess and the drawn rows."""
        sizes, doubts = self._frame.sizes, self._frame.survey.doubts
        slopes = self._slopes(self._metric, (1,))
        (low, high), values = self._ends(slopes), self._values(slopes, *self._extreme(slopes))
        mistakes = ratio(high[self._strata] - values, (high - low)[self._strata])
        odds = np.log((doubts + 0.003) / (1.003 - doubts))
        kernel = np.exp(-(((odds[:, None] - odds) / _BANDWIDTH) ** 2) / 2)
        seen = (self._sums(mistakes) * (self._counts < sizes)) @ kernel
        # Half a row of each outcome keeps every stratum some share of the draws.
        guessed = _GUESSED_ROWS * np.array([doubts**0, doubts, doubts]) + [[1], [0.5], [0.5]]
        return np.asarray((sizes * (high - low)) ** 2 * _moments(seen + guessed)[1])

    def next_rows(self, margin: float) -> Ints:
        """The rows that should bring the score to ± `margin`, in order; none once it is there.

        Each next row is the one that removes most variance, which leads to Neyman's allocation.
        """
        frame, counts, spread = self._frame, self._counts, self._spread()
        variance = float(spread @ np.maximum(1 / np.maximum(counts, 2) - 1 / frame.sizes, 0))
        goal = (margin / Z) ** 2
        if score := self.score:
            # No draw can remove the width that skipped rows add, so it takes at most half.
            width, wanted = score.high - score.low - score.skipped, 2 * margin
            wanted -= min(score.skipped, margin)
            if width <= wanted:
                return np.empty(0, dtype=int)
            # The guesses may be off, so the variance is to fall by the factor that the rows show.
            goal = variance * (wanted / width) ** 2
        strata = frame.stratum[self._waiting]
        before = counts[strata] + _turns(strata)
        gains = np.where(before < 2, np.inf, spread[strata] / np.maximum(before * (before + 1), 1))
        ranks = np.argsort(-gains, kind="stable")
        removed = np.nan_to_num(gains[ranks], posinf=0).cumsum()
        count = np.searchsorted(removed, variance - goal, side="right") + 1
        return frame.order[self._waiting[ranks[:count]]]
