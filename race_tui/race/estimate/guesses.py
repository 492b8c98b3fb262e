"""Everything that is guessed about a race: the estimate, the forecast and the likely answers."""

from functools import cached_property

import numpy as np

from race_tui.models.boxes import Boxes
from race_tui.race.estimate.contenders import Contenders
from race_tui.race.estimate.estimate import Estimate, Outlook
from race_tui.race.estimate.features.completions import Completions, quick_costs
from race_tui.race.estimate.features.gains import Gains
from race_tui.race.estimate.features.sampler import Sampler
from race_tui.race.estimate.features.spread import Spread
from race_tui.race.estimate.forecast import answers_to_proof
from race_tui.race.estimate.labels.guess import LabelGuess
from race_tui.race.estimate.labels.model import LabelModel
from race_tui.race.estimate.outcomes import LikelyAnswer, likely_options, likely_stretches
from race_tui.race.knowledge import Knowledge
from race_tui.race.places import value_columns
from race_tui.support.arrays import Floats, Ints
from race_tui.table.table import NumberColumn

_DRAWS = 256
_FEATURE_WIDENING = 1.35
"""The samples' distribution is never quite right, so the true losses stray further."""
_ROWS_PER_BIAS = 400
"""Over this many rows, what the samples all get wrong is as large as their own spread."""


class Guesses:
    """Results depend on the starting table, the present one and the seed, and on nothing else."""

    def __init__(self, knowledge: Knowledge, seed: int) -> None:
        self._knowledge = knowledge
        start, rng = Boxes.of(knowledge.start), np.random.default_rng([seed, 3])
        self._sampler = Sampler(start, rng)
        self._completions = Completions(knowledge, start, self._sampler, rng)
        self._labels: LabelGuess | None = None
        if knowledge.start.label.open.any() and len(knowledge.loss.classes) > 1:
            label_model = LabelModel(start, knowledge.pool, knowledge.loss, self._sampler, rng)
            self._labels = LabelGuess(knowledge, label_model, self._completions, _DRAWS, rng)
        self._spread = Spread(knowledge, self._completions)
        self._sample_of = rng.permutation(_DRAWS) % self._completions.samples
        self._widths = np.sqrt(rng.permutation(np.linspace(0.3, 1.7, _DRAWS, dtype=np.float32)))
        """Per draw. Scaling each by its own gives heavier tails than a normal distribution has."""

        self._known = np.zeros((len(start), len(knowledge.pool)), dtype=np.float32)
        """Rows by models: the expected loss if the row's label is known, and else 0."""
        self._known_total = np.zeros(len(knowledge.pool))
        self._stale = knowledge.stale_rows()
        self._outlook: Outlook | None = None
        self._forecasts: dict[tuple[int, int], int] = {}
        self._contenders: dict[int, Contenders] = {}

    def outlook(self) -> Outlook:
        """Brings every part up to date."""
        if self._outlook is None or self._outlook.standing is not self._knowledge.standing:
            self._completions.update()
            self._update_known(self._stale.take())
            self._outlook, self._forecasts, self._contenders = self._simulate(), {}, {}
        return self._outlook

    def _update_known(self, rows: Ints) -> None:
        knowledge = self._knowledge
        self._known_total -= self._known[rows].sum(axis=0, dtype=float)
        self._known[rows] = 0
        rows = rows[~knowledge.table.label.open[rows]]
        for at, predictions in self._completions.predictions_on(rows):
            labels = knowledge.boxes.labels[rows[at]].argmax(axis=1)[:, None, None]
            self._known[rows[at]] = quick_costs(knowledge.loss, labels, predictions).mean(axis=2)
        self._known_total += self._known[rows].sum(axis=0, dtype=float)

    def _simulate(self) -> Outlook:
        standing, means = self._knowledge.standing, self._known_total.copy()
        deviations = np.zeros((_DRAWS, len(means)), dtype=np.float32)
        if self._labels is not None:
            self._labels.update()
            means += self._labels.losses
            contenders = np.lexsort([means, ~standing.is_undominated])
            deviations += self._labels.deviations(contenders)
        if self.has_open_features:
            by_features, rows = self._completions.deviations()
            widening = _FEATURE_WIDENING * np.sqrt(1 + rows / _ROWS_PER_BIAS)
            deviations += (widening * by_features).T[self._sample_of]
        worst = self._knowledge.loss.worst
        mistake = float(worst[worst > 0].min()) if worst.any() else 1.0
        return Outlook(standing, means, deviations * self._widths[:, None], mistake)

    @property
    def has_open_features(self) -> bool:
        """Whether the starting table had any."""
        return bool(len(self._completions.rows))

    def estimate(self) -> Estimate:
        """Each model's likely loss, and its chance of being best."""
        return self.outlook().estimate

    def differences(self, leader: int, rows: Ints) -> tuple[Floats, Floats]:
        """The mean and the mean square of loss(k) - loss(leader), as rows by models k."""
        self.outlook()
        mean = self._known[rows] - self._known[rows, leader, None]
        variance = np.zeros_like(mean)
        if self._labels is not None:
            is_open = self._knowledge.table.label.open[rows]
            places = np.searchsorted(self._labels.rows.numbers, rows[is_open])
            mean[is_open], variance[is_open] = self._labels.differences(leader, places)
        if (is_sampled := self._completions.covers[rows]).any():
            sampled = self._spread.variances(leader)[self._completions.place[rows[is_sampled]]]
            variance[is_sampled] = np.maximum(variance[is_sampled], sampled)
        return mean, variance + mean**2

    def contenders(self, leader: int) -> Contenders:
        outlook = self.outlook()
        if leader not in self._contenders:
            self._contenders[leader] = Contenders.of(outlook, leader)
        return self._contenders[leader]

    def variance_removed(self, leader: int) -> Floats:
        """Per question: by how much it should settle the differences among the contenders."""
        contenders = self.contenders(leader)
        scores = np.zeros(len(self._knowledge.questions), dtype=np.float32)
        if self.has_open_features:
            scores = self._spread.explained(leader, contenders)
        if (labels := self._labels) is not None:
            scores[labels.rows.questions] = labels.explained(leader, contenders).sum(axis=0)
        return scores

    def variance_removed_by(self, question: int, leader: int) -> Floats:
        """The same for one question, split by the contenders' `rivals`."""
        contenders = self.contenders(leader)
        if (place := self._label_place(question)) is None or self._labels is None:
            return self._spread.explained_by(question, leader, contenders)
        return self._labels.explained(leader, contenders, place)[:, 0]

    def progress(self, leader: int, weights: Floats) -> Floats:
        """Per question: how far it should raise the weighted models' bounds against the leader."""
        self.outlook()
        scores = np.zeros(len(self._knowledge.questions), dtype=np.float32)
        if self.has_open_features:
            gains, heaviest = self._gains.of(leader, weights)
            scores[: len(gains)] = gains @ heaviest
        if self._labels is not None:
            rises = self._labels.rises(leader, weights[None])[0]
            scores[self._labels.rows.questions] += rises * self._labels.rows.is_precise
        return scores

    def progress_by(self, question: int, leader: int, weights: Floats) -> Floats:
        """The same for one question, split by model."""
        self.outlook()
        place, labels = self._label_place(question), self._labels
        if labels is not None and place is not None and labels.rows.is_precise[place].all():
            return labels.rises(leader, np.diag(weights), place)[:, 0]
        gains, heaviest = self._gains.of(leader, weights)
        return heaviest * (gains[question] if question < len(gains) else 0)

    @cached_property
    def _gains(self) -> Gains:
        return Gains(self._knowledge, self._completions, self._sampler.observed_range)

    def _label_place(self, question: int) -> Ints | None:
        """Where a question stands among the label rows, as an array of one, if it is a label."""
        questions, features = self._knowledge.questions, self._knowledge.table.features
        if self._labels is None or questions.position[question] < len(features):
            return None
        return np.searchsorted(self._labels.rows.numbers, questions.row[[question]])

    def answers_to_proof(self, leader: int, tolerance: int) -> int:
        """A forecast of the answers that it takes to prove the leader within the tolerance."""
        outlook = self.outlook()
        if (leader, tolerance) not in self._forecasts:
            forecast = answers_to_proof(self._knowledge, outlook, leader, tolerance)
            self._forecasts[leader, tolerance] = forecast
        return self._forecasts[leader, tolerance]

    def outcomes(self, row: int, position: int) -> list[LikelyAnswer]:
        """The answers that an open cell may get. Their chances sum to 1."""
        knowledge, completions, leader = self._knowledge, self._completions, self.outlook().leader
        column = value_columns(knowledge.table)[position]
        question = knowledge.questions.at[row, position]
        if isinstance(column, NumberColumn):
            losses = completions.losses(completions.place[[row]])[0, knowledge.lineup(leader)]
            return likely_stretches(column.cell(row), completions.values[question], losses.T)
        if self._labels is not None and (place := self._label_place(question)) is not None:
            return likely_options(column.categories, self._labels.class_chances(int(place[0])))
        sampled = completions.values[question].astype(int)
        counts = np.bincount(sampled, minlength=len(column.categories))
        weights = counts + 0.5 * column.flags.take(np.array([row]))[0]
        return likely_options(column.categories, weights / weights.sum())
