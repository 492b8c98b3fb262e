"""Everything that is guessed about a race: the estimate, the forecast and the likely answers."""

from collections.abc import Sequence
from functools import cache, partial

import numpy as np

from race_tui.models.boxes import Boxes
from race_tui.models.loss import FULL_SCORE, NO_CLASS
from race_tui.race.estimate.contenders import Contenders
from race_tui.race.estimate.counts import Counts, Margins
from race_tui.race.estimate.estimate import Misfit, Outlook
from race_tui.race.estimate.features.completions import Completions, quick_costs
from race_tui.race.estimate.features.gains import Gains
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
_NARROWING = 0.78
_ROWS_PER_BIAS = 400
"""Row count at which the sampler's bias equals its standard deviation."""


class Guesses:
    """Results depend on the starting table, the present one and the seed, and on nothing else.

    `reused` are the rows whose known label came from an earlier race. They count as answers do:
    as neither the models' training rows nor a random sample.
    """

    def __init__(self, knowledge: Knowledge, seed: int, reused: Sequence[int] = ()) -> None:
        self._knowledge, pool, loss = knowledge, knowledge.pool, knowledge.loss
        start, rng = Boxes.of(knowledge.start), np.random.default_rng([seed, 3])
        self._completions = completions = Completions(knowledge, start, rng)
        self._labels: LabelGuess | None = None
        if knowledge.start.label.open.any() and len(loss.classes) > 1:
            model = LabelModel(knowledge, start, completions.filling, np.array(reused, int), rng)
            self._labels = LabelGuess(knowledge, model, completions, _DRAWS, rng)
        self._spread, self._gains = Spread(knowledge, completions), Gains(knowledge, completions)
        self._sample_of = rng.permutation(_DRAWS) % completions.samples
        self._widths = np.sqrt(rng.permutation(np.linspace(0.3, 1.7, _DRAWS, dtype=np.float32)))
        """Per draw: a scale mixture, for heavier tails than a normal distribution has."""

        self._known = np.zeros((len(start), len(pool)), dtype=np.float32)
        """Rows by models: the expected loss if the row's label is known, and else 0."""
        self._known_total = np.zeros(len(pool))
        sizes = len(pool), len(loss.classes)
        self._precise = Counts(np.flatnonzero(~completions.covers), *sizes, samples=1)
        self._sampled = Counts(completions.rows, *sizes, completions.samples)
        self._stale = knowledge.stale_rows()
        self._outlook: Outlook | None = None
        self._of_all: Margins | None = None
        """Under a metric such as F1, the margins of all models."""

    def outlook(self) -> Outlook:
        """Brings every part up to date."""
        if self._outlook is None or self._outlook.standing is not self._knowledge.standing:
            self._completions.update()
            self._update_rows(self._stale.take())
            if self._labels is not None:
                self._labels.update()
            is_additive = self._knowledge.loss.metric.is_additive
            self._outlook = self._outlook_of_sums() if is_additive else self._outlook_of_metric()
            self._contenders = cache(partial(Contenders.of, self._outlook))
            given = self._knowledge, self._outlook, self._of_all
            self._forecasts = cache(partial(answers_to_proof, *given))
        return self._outlook

    def _update_rows(self, stale: Ints) -> None:
        knowledge = self._knowledge
        self._known_total -= self._known[stale].sum(axis=0, dtype=float)
        for at, predictions in self._completions.predictions_on(stale):
            rows, is_known = stale[at], ~knowledge.table.label.open[stale[at]]
            labels = knowledge.boxes.labels[rows].argmax(axis=1)
            costs = quick_costs(knowledge.loss, labels[:, None, None], predictions).mean(axis=2)
            self._known[rows] = costs * is_known[:, None]
            counts = self._precise if predictions.shape[2] == 1 else self._sampled
            counts.put(rows, np.where(is_known, labels, NO_CLASS), predictions)
        self._known_total += self._known[stale].sum(axis=0, dtype=float)

    def _outlook_of_sums(self) -> Outlook:
        means = self._known_total + (0 if self._labels is None else self._labels.losses())
        worst = self._knowledge.loss.worst
        mistake = float(worst[worst > 0].min()) if worst.any() else 1.0
        return self._outlook_of(means, mistake, self._completions.totals.T.astype(float))

    def _outlook_of_metric(self) -> Outlook:
        """Each model's score is linearised at its expected confusion matrix."""
        metric, sampled = self._knowledge.loss.metric, self._sampled
        hits, true, predicted = self._of_all = self._margins(np.arange(len(self._known_total)))
        means = FULL_SCORE * (1 - metric.score_of(hits, true, predicted))
        by_hits, by_true, by_predicted = metric.slopes_of(hits, true, predicted)
        # The questions are scored in mistakes, of about half a hit each.
        mistake = float(by_hits[means.argmin(), metric.counted(len(true))].mean() / 2) or 1.0
        by_sample = -(by_hits * sampled.hits + by_predicted * sampled.predicted).sum(axis=2)
        slopes = by_hits / mistake, by_true / mistake
        return self._outlook_of(means, mistake * FULL_SCORE, by_sample / mistake, slopes)

    def _outlook_of(
        self,
        means: Floats,
        mistake: float,
        by_sample: Floats,
        slopes: tuple[Floats, Floats] | None = None,
    ) -> Outlook:
        """`by_sample` are the sampled completions' losses, up to a constant.

        With `slopes`, both are in mistakes, and else in the loss's units.
        """
        knowledge, rows, unit = self._knowledge, len(self._known), mistake if slopes else 1
        deviations, misfit = np.zeros((_DRAWS, len(means)), dtype=np.float32), Misfit()
        if (labels := self._labels) is not None:
            order = np.lexsort([means, ~knowledge.standing.is_undominated])
            deviations += labels.deviations(order, slopes)
            # A model gave only some of the outputs.
            shared = mistake * labels.shared_mistakes() * (knowledge.loss.items or rows) / rows
            narrowing = 1 if self.has_open_features else _NARROWING
            misfit = Misfit(unit * labels.bias(), shared, narrowing)
        if self.has_open_features:
            widening = np.sqrt(1 + self._completions.is_varied.sum() / _ROWS_PER_BIAS)
            deviations += widening * (by_sample - by_sample.mean(axis=0))[self._sample_of]
        deviations *= self._widths[:, None]
        return Outlook(knowledge.standing, means, unit * deviations, mistake, misfit)

    def margins(self, models: Ints | Sequence[int]) -> Margins:
        """Of these models' expected confusion matrices."""
        self.outlook()
        return self._margins(np.asarray(models))

    def _margins(self, models: Ints) -> Margins:
        parts = self._precise, self._sampled
        hits = np.add(*(counts.hits[:, models].mean(axis=0) for counts in parts))
        predicted = np.add(*(counts.predicted[:, models].mean(axis=0) for counts in parts))
        true = np.add(*(counts.true for counts in parts), dtype=float)
        if self._labels is not None:
            more_hits, more_true = self._labels.counts(models)
            hits, true = np.minimum(hits + more_hits, predicted), true + more_true
        return hits, true, predicted

    def class_chances(self, rows: Ints, classes: Ints | int) -> Floats:
        """Per row, the chance that its label is the class given for it: 0 or 1 if it is known."""
        self.outlook()
        knowledge, classes = self._knowledge, np.broadcast_to(classes, rows.shape)
        chances = (knowledge.boxes.labels[rows, classes] & (classes != NO_CLASS)).astype(float)
        if self._labels is not None:
            is_open = knowledge.table.label.open[rows]
            places = np.searchsorted(self._labels.rows.numbers, rows[is_open])
            chances[is_open] *= self._labels.chances_of(classes[is_open], places)
        return np.asarray(chances)

    def doubts(self, model: int) -> Floats:
        """Per row of the table, the chance that this model is wrong on it."""
        self.outlook()
        right = np.zeros(len(self._known))
        for counts in (self._precise, self._sampled):
            samples = counts.predictions[:, model].T
            right[counts.rows] = np.mean([self.class_chances(counts.rows, s) for s in samples], 0)
        return 1 - right

    @property
    def has_open_features(self) -> bool:
        """Whether the starting table had any."""
        return bool(len(self._completions.rows))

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
            sampled = self._spread.variances.of(leader)[self._completions.place[rows[is_sampled]]]
            variance[is_sampled] = np.maximum(variance[is_sampled], sampled)
        return mean, variance + mean**2

    def contenders(self, leader: int) -> Contenders:
        self.outlook()
        return self._contenders(leader)

    def variance_removed(self, leader: int) -> Floats:
        """Per question: by how much it should settle the differences among the contenders."""
        contenders = self.contenders(leader)
        scores = np.zeros(len(self._knowledge.questions), dtype=np.float32)
        if self.has_open_features:
            scores = self._spread.explained(leader, contenders)
            if self._gains.is_for_all_leaders:
                # The search may end at any step, which should not then have to do every row.
                self._gains.for_all_leaders()
        if (labels := self._labels) is not None:
            scores[labels.rows.questions] = labels.explained(leader, contenders)
        return scores

    def progress(self, leader: int, weights: Floats) -> Floats:
        """Per question: how far it should raise the weighted models' bounds against the leader."""
        self.outlook()
        scores = np.zeros(len(self._knowledge.questions), dtype=np.float32)
        if self.has_open_features:
            questions, gains = self._gains.of(leader, weights)
            scores[questions] = gains
        if self._labels is not None:
            rises = self._labels.rises(leader, weights)
            scores[self._labels.rows.questions] += rises * self._labels.rows.is_precise
        return scores

    def answers_to_proof(self, leader: int, tolerance: int) -> int:
        """A forecast of the answers that it takes to prove the leader within the tolerance."""
        self.outlook()
        return self._forecasts(leader, tolerance)

    def outcomes(self, row: int, position: int) -> list[LikelyAnswer]:
        """The answers that an open cell may get. Their chances sum to 1."""
        knowledge, completions, leader = self._knowledge, self._completions, self.outlook().leader
        column = value_columns(knowledge.table)[position]
        question = knowledge.questions.at[row, position]
        if isinstance(column, NumberColumn):
            losses = completions.losses(completions.place[[row]])[0, knowledge.lineup(leader)]
            return likely_stretches(column.cell(row), completions.values[question], losses.T)
        if column is knowledge.table.label:
            classes = np.arange(len(column.categories))
            chances = self.class_chances(np.full_like(classes, row), classes)
            return likely_options(column.categories, chances / chances.sum())
        sampled = completions.values[question].astype(int)
        counts = np.bincount(sampled, minlength=len(column.categories))
        weights = counts + 0.5 * column.take(np.array([row])).possible[0]
        return likely_options(column.categories, weights / weights.sum())
