"""From bounds, guesses and a sample to the figures of a verdict."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from race_tui.models.loss import Loss
from race_tui.models.metrics import METRICS, margins, ratio
from race_tui.race.estimate.estimate import NINETY_PERCENT
from race_tui.race.estimate.guesses import Guesses
from race_tui.race.knowledge import Knowledge
from race_tui.race.measure.sample import Sample
from race_tui.race.settings import Settings
from race_tui.race.verdict.figures import Baseline, Basis, Decision, Figure, RareClass, Scores
from race_tui.support.arrays import Bools, Floats

_NARROW = 0.01
"""A certain range is quoted if it is within ± this, or within the margin asked for."""
_RARE = 1 / 3
"""A class is rare below this fraction of an even share. With two classes, that is one in six."""
_FEWEST_RARE_ROWS = 5
_MOST_CLASSES_MEASURED = 200
_SHARE_OF_LUCK = 0.7
"""The bootstrap overstates it where the leader is truly best, and only its sample was unlucky."""
_WEIGHTS = {"precision": 1, "recall": 0, "f1": 0.5}
"""Of the predicted rows, in the denominator."""


@dataclass(frozen=True)
class _Spared:
    """The share of the greatest penalty that a model avoids, so that a sample can measure costs."""

    loss: Loss

    def score(self, confusion: Floats) -> Floats:
        return np.asarray(1 + (self.slope(confusion) * confusion).sum())

    def slope(self, confusion: Floats) -> Floats:
        units = np.column_stack([self.loss.units, self.loss.worst])
        return np.asarray(-units / (units.max() * confusion.sum()))


class Scoring:
    """The figures of one moment, each worked out when first wanted.

    From then on it reads only those parts of `knowledge` that never change.
    """

    def __init__(
        self,
        knowledge: Knowledge,
        guesses: Guesses,
        sample: Sample | None,
        settings: Settings,
        leader: int,
    ) -> None:
        self.knowledge, self.table, self.loss = knowledge, knowledge.table, knowledge.loss
        self.outlook, self.leader, self._margin = guesses.outlook(), leader, settings.measure
        self._is_picked_on_sample = settings.random_labels
        self._sample = sample if sample and sample.score else None
        """Only once it is large enough to quote."""
        (hits,), true, (predicted,) = guesses.margins([leader])
        self.margins = margins(self._sample.confusion) if self._sample else (hits, true, predicted)
        """The leader's: measured if there is a sample, else estimated."""
        self._f1_scores = None
        """Models by classes, as estimated; only where plain accuracy neglects a rare class."""
        if self.loss.counts_errors and self.loss.metric.is_additive and _is_rare(true).any():
            hits, true, predicted = guesses.margins(np.arange(len(knowledge.pool)))
            self._f1_scores = ratio(hits, METRICS["f1"].size(true, predicted))

    @property
    def gain_left(self) -> float:
        return self.outlook.gain_left(self.leader) * self.scale

    @property
    def scale(self) -> float:
        """One unit of loss as a share of the score or, under penalties, as a cost per row."""
        return float(self.loss.unit) / (self.cases if self.loss.metric.is_additive else 100)

    @property
    def cases(self) -> int:
        """What a score is a share of."""
        return self.loss.items or len(self.table)

    @property
    def sample_size(self) -> int:
        """The random rows that the score rests on; 0 until they are enough to quote."""
        return self._sample.size if self._sample else 0

    @cached_property
    def scores(self) -> Scores:
        standing, guess, baseline = self.outlook.standing, self.outlook.estimate, self.baseline
        value = guess.loss * self.scale
        likely = np.column_stack([guess.low, guess.high]) * self.scale
        certain = np.column_stack([standing.low, standing.high]) * self.scale
        base, name = (baseline.value, baseline.name) if baseline else (0, "")
        if baseline and baseline.cost is not None:
            title, figure, base = "cost per row", self.cost, baseline.cost
        else:
            value, likely, certain = 1 - value, 1 - likely[:, ::-1], 1 - certain[:, ::-1]
            title, figure = self.loss.metric.title, self.score
        if figure is not None and figure.basis is Basis.MEASURED:
            # The sample knows the level best, and the guesses know the differences.
            shift = figure.value - value[self.leader]
            reach = np.subtract(figure.range, figure.value)
            value = (value + shift).clip(*certain.T)
            likely = (value[:, None] + reach).clip(certain[:, :1], certain[:, 1:])
        return Scores(title, self.loss.has_penalties, value, likely, certain, base, name)

    def _quoted(self, certain: Floats, guessed: Floats, measured: Floats | None) -> Figure:
        """The firmest figure. `guessed` and `measured` are a value, its low and its high end."""
        value, low, high = (guessed if measured is None else measured).clip(*certain).tolist()
        is_narrow = np.ptp(certain) <= 2 * (self._margin or _NARROW)
        if is_narrow if measured is None else [low, high] == certain.tolist():
            return Figure(value, (float(certain[0]), float(certain[1])), Basis.CERTAIN)
        return Figure(value, (low, high), Basis.ESTIMATE if measured is None else Basis.MEASURED)

    @cached_property
    def _shortfall(self) -> Figure:
        """The leader's loss, on the scale of `scale`."""
        standing, guess, at = self.outlook.standing, self.outlook.estimate, self.leader
        certain = np.array([standing.low[at], standing.high[at]]) * self.scale
        guessed = np.array([guess.loss[at], guess.low[at], guess.high[at]]) * self.scale
        measured = self._measured()
        return self._quoted(certain, guessed, None if measured is None else measured[[0, 2, 1]])

    def _measured(self, signs: tuple[int, ...] = (1,)) -> Floats | None:
        """The sample's shortfall of the leader, or its lead, on the scale of `scale`."""
        if self._sample is None:
            return None
        statistic = _Spared(self.loss) if self.loss.has_penalties else self.loss.metric
        most = float(self.loss.unit * int(self.loss.worst.max())) if self.loss.has_penalties else 1
        is_score = statistic is self.loss.metric and len(signs) == 1
        measured = (is_score and self._sample.score) or self._sample.measure(statistic, signs)
        figure = most * np.array(measured[:3])
        if self._is_picked_on_sample:
            # The more the labels leave in doubt, the more of the leader's lead on them is luck.
            among, outlook = self.outlook.standing.undominated, self.outlook
            luck = optimism(-outlook.means[among], outlook.deviations[:, among]) * self.scale
            figure[1:] -= min(_SHARE_OF_LUCK * luck, figure[2] - figure[0])
        return np.asarray(figure if len(signs) > 1 else most - figure)

    @property
    def cost(self) -> Figure | None:
        """Per row, under penalties."""
        return self._shortfall if self.loss.has_penalties else None

    @cached_property
    def score(self) -> Figure:
        shortfall = self._shortfall
        low, high = shortfall.range
        if not self.loss.has_penalties:
            return Figure(1 - shortfall.value, (1 - high, 1 - low), shortfall.basis)
        if measured := self._sample and self._sample.score:
            is_known = measured.low == measured.high or self.table.open_cells == 0
            basis = Basis.CERTAIN if is_known else Basis.MEASURED
            return Figure(measured.value, (measured.low, measured.high), basis)
        # The bounds and guesses are about costs, so the errors are taken to vary as those do.
        errors = 1 - float(self.loss.metric.score_of(*self.margins))
        is_costed = np.count_nonzero(self.loss.units == 0) == len(self.loss.units)
        is_cost_known = low == high and shortfall.basis is Basis.CERTAIN
        if (is_costed and is_cost_known) or self.table.open_cells == 0:
            return Figure(1 - errors, (1 - errors, 1 - errors), Basis.CERTAIN)
        # Costs say nothing about mistakes that are free.
        if not (is_costed and shortfall.value):
            return Figure(1 - errors, (0, 1), Basis.ESTIMATE)
        low, high = (1 - np.array([high, low]) / shortfall.value * errors).clip(0, 1).tolist()
        return Figure(1 - errors, (low, high), Basis.ESTIMATE)

    @cached_property
    def baseline(self) -> Baseline | None:
        if self.loss.items:
            return None
        true, loss = self.margins[1], self.loss
        costs = true @ loss.units * self.scale
        says = int(costs.argmin()) if loss.metric.positive is None else loss.metric.positive
        is_said = np.arange(len(true)) == says
        value = float(loss.metric.score_of(true * is_said, true, true.sum() * is_said))
        return Baseline(loss.classes[says], value, float(costs[says]) if self.cost else None)

    def lead(self, model: int, other: int, outcome: Decision, tolerance: int) -> Figure:
        """By how much `model` is better, on the scale of `scale`."""
        pairs = self.outlook.standing.pairs
        certain = np.array([pairs[other, model], -pairs[model, other]]) * self.scale
        mean, spread = (part[other] * self.scale for part in self.outlook.apart(model))
        guessed = mean + spread * NINETY_PERCENT * np.array([0, -1, 1])
        # Of outputs, only the leader's are sampled.
        is_sampled = model == self.leader != other and not self.loss.items
        measured = self._measured((1, -1)) if is_sampled else None
        # A guess gives way to what the race has established.
        if outcome is Decision.BETTER:
            guessed = guessed.clip(min=0)
        elif outcome is Decision.KEEP:
            guessed = guessed.clip(max=tolerance * self.scale)
        return self._quoted(certain, guessed, measured)

    def rare_class(self, names: tuple[str, ...]) -> RareClass | None:
        """The rare class that the leader misses most."""
        hits, true, _ = self.margins
        if self.loss.items or not (is_rare := _is_rare(true)).any():
            return None
        rare = int(np.where(is_rare, ratio(hits, true), np.inf).argmin())
        best = None if self._f1_scores is None else names[self._f1_scores[:, rare].argmax()]
        return RareClass(self.loss.classes[rare], float(hits[rare] / true[rare]), best)

    def by_class(self) -> dict[str, dict[str, Figure]]:
        """Each class's measured precision, recall and F1; none without a sample."""
        sample, classes = self._sample, self.loss.classes
        if sample is None or self.loss.items or len(classes) > _MOST_CLASSES_MEASURED:
            return {}

        def figure(positive: int, predicted_weight: float) -> Figure:
            metric = replace(METRICS["f1"], predicted_weight=predicted_weight, positive=positive)
            value, low, high, _ = sample.measure_class(metric, positive)
            return Figure(value, (low, high), Basis.MEASURED)

        return {
            name: {measure: figure(at, weight) for measure, weight in _WEIGHTS.items()}
            for at, name in enumerate(classes)
        }


def optimism(scores: Floats, gains: Floats) -> float:
    """How much of the best score is owed to picking it. `gains` are resamples by models.

    This is the bootstrap bias correction of Tsamardinos and others (2018): pick within each
    resample, and score on the rows left out, where a model loses what it gained within.
    """
    gains = np.vstack([gains, -gains])
    picked = (scores + gains).argmax(axis=1)
    left_out = scores[picked] - gains[np.arange(len(gains)), picked]
    return max(float(scores.max() - left_out.mean()), 0)


def _is_rare(true: Floats) -> Bools:
    return np.asarray((true >= _FEWEST_RARE_ROWS) & (true <= _RARE * true.mean()))
