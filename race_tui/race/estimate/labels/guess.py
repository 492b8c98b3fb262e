"""The posterior of the open labels, and what follows from it for the models' losses."""

import numpy as np

from race_tui.race.estimate.contenders import Contenders
from race_tui.race.estimate.features.completions import Completions
from race_tui.race.estimate.labels import logit
from race_tui.race.estimate.labels.model import LabelModel
from race_tui.race.estimate.labels.rows import LabelRows
from race_tui.race.knowledge import Knowledge
from race_tui.support.arrays import Floats, Ints

_FITTED_ANSWERS = 600
"""The model learns from this many answers, or from as many as a twentieth of the rows."""
_SUMMED_ROWS = 500
"""Covariances are summed over a weighted sample of this many open rows."""
_CONTENDERS = 8
"""That sample favours the rows on which the best few models disagree."""
_NOISE_LINES = 2053
_WIDENING = 1.4
"""Of the posterior's standard deviations, since the model is misspecified."""
_SECOND_RIGHT_OUTPUT = np.float32(-3)
"""In log odds, for a judged output once another of its item is known to be right."""
_PROOF_RIVALS = 24
_NOISE_PRIOR = -4 * logit.NOISE_RATES
"""The log density of an exponential distribution."""


class LabelGuess:
    """Call `update`, then `deviations`, then anything. `places` are places in `rows.numbers`."""

    def __init__(
        self,
        knowledge: Knowledge,
        label_model: LabelModel,
        completions: Completions,
        draws: int,
        rng: np.random.Generator,
    ) -> None:
        self._knowledge, self._model = knowledge, label_model
        self.rows = LabelRows(knowledge, label_model, completions)
        count, directions = len(self.rows.numbers), len(label_model.prior.mean)
        self._uniforms = 1 - rng.random(count, dtype=np.float32)
        self._in_turn = rng.permutation(count)
        self._weight_noise = rng.standard_normal((draws // 2, directions), dtype=np.float32)
        self._label_noise = rng.standard_normal((_NOISE_LINES, draws // 2), dtype=np.float32)
        self._is_fitted_to = np.zeros(count, dtype=bool)
        self._weights, self._root = label_model.prior.mean, label_model.prior.covariance_root()
        self._noise_likelihood = label_model.noise_likelihood
        self._chances: Floats = np.zeros_like(self.rows.prior)
        """Of the label, as slots by rows; all 0 where it is known."""
        self._slopes: Floats | None = None
        """Under a metric: what a miss adds, and what a hit costs, as models by classes and rest."""

    def update(self) -> None:
        rows = self.rows
        if not len(changed := rows.update()):
            return
        self._refit(changed)
        odds = logit.log_odds(rows.prior, rows.design, self._weights)
        odds += np.log(np.maximum(rows.allowed, 1e-37))
        if (items := self._knowledge.table.items) is not None:
            items = items[rows.numbers]
            has_right = np.bincount(items, ~rows.is_open & (rows.seen == 0)) > 0
            odds[0] += _SECOND_RIGHT_OUTPUT * has_right[items]
        self._chances = logit.softmax(odds) * rows.is_open

    def _refit(self, changed: Ints) -> None:
        """To the first answers in a fixed random order, so that most late steps need no fit."""
        rows = self.rows
        answered = self._in_turn[~rows.is_open[self._in_turn]]
        used = answered[: max(_FITTED_ANSWERS, len(rows.numbers) // 20)]
        was_used, self._is_fitted_to = self._is_fitted_to, np.zeros_like(self._is_fitted_to)
        self._is_fitted_to[used] = True
        if (was_used | self._is_fitted_to)[changed].any():
            arrays = rows.prior[:, used], rows.design.take(used, axis=1), rows.seen[used]
            posterior = self._model.prior.after(*arrays)
            self._weights, self._root = posterior.mean, posterior.covariance_root()
            odds, whitened = logit.log_odds(*arrays[:2], self._weights), arrays[1] @ self._root.T
            of_answers = logit.noise_likelihood(odds, whitened, arrays[2], self._model.slot_shares)
            self._noise_likelihood = self._model.noise_likelihood + of_answers

    def shared_mistakes(self) -> float:
        """How many more open labels may surprise every model, at the posterior's 95th percentile.

        The search seldom asks where the models agree, so a wide prior on label noise covers that.
        """
        below = logit.softmax(self._noise_likelihood + _NOISE_PRIOR).cumsum()
        rate = logit.NOISE_RATES[np.searchsorted(below, 0.95)]
        at_random = np.count_nonzero(self.rows.is_open) / len(self._chances)
        return float(rate * max(self._chances.max(axis=0).sum() - at_random, 0))

    def bias(self) -> Floats:
        """Per model, how far its expected loss moves in a Newton step without the prior's pull."""
        return np.asarray(self._root @ self._weights @ self._gradients)

    def losses(self) -> Floats:
        """Per model, the expected sum of its mistakes' costs on the rows whose label is open."""
        more = self.rows.more_costs.reshape(len(self.rows.first_total), -1)
        return np.asarray(self.rows.first_total + more @ self._chances[1:].ravel())

    def chances_of(self, classes: Ints, places: Ints | slice = slice(None)) -> Floats:
        """That open labels are these classes, if their cells allow them. Places come last."""
        named, chances = self.rows.classes[places].T, self._chances[:, places]
        found = np.zeros(classes.shape, dtype=np.float32)
        if self._model.candidates.has_rest:
            # The rest's chance is split evenly among the classes that the cell leaves in it.
            others = len(self._model.candidates.ranks) - len(named)
            found += chances[-1] / np.maximum(self.rows.allowed[-1, places] * others, 1)
        for slot, of_slot in enumerate(named):
            np.copyto(found, chances[slot], where=classes == of_slot)
        return found

    def counts(self, models: Ints) -> tuple[Floats, Floats]:
        """Expected on the open labels: hits as models by classes, and the rows of each class."""
        predictions, chances = self.rows.predictions[models], self._chances
        count = len(self._model.candidates.ranks)
        if not self._model.candidates.has_rest:
            hits = [(predictions == slot) @ of_slot for slot, of_slot in enumerate(chances)]
            return np.column_stack(hits), chances.sum(axis=1)
        lines = zip(predictions + 1, self.chances_of(predictions), strict=True)
        hits = [np.bincount(said, right, count + 1)[1:] for said, right in lines]
        named = self.rows.classes.T.ravel()
        each = chances[-1] / (count - len(chances) + 1)
        return np.array(hits), np.bincount(named, (chances[:-1] - each).ravel(), count) + each.sum()

    def _costs(self, models: Ints | slice, places: Ints | slice = slice(None)) -> Floats:
        """Models by slots after the first by places: the loss, less that in the first slot."""
        more = self.rows.more_costs[models]
        more = more[..., places] if isinstance(places, slice) else more.take(places, axis=2)
        if self._slopes is None:
            return more
        first, classes = self.rows.first_costs[models][:, None, places], self.rows.classes[places]
        slots = np.full((len(self._chances), len(classes)), -1)
        slots[: classes.shape[1]] = classes.T
        per_miss, if_right = self._slopes[:, models].take(slots, axis=2)
        costs = per_miss * first + if_right
        return np.asarray(costs[:, 1:] - costs[:, :1] + per_miss[:, 1:] * more)

    def deviations(self, order: Ints, slopes: tuple[Floats, Floats] | None) -> Floats:
        """Draws by models of the loss less its mean, by the delta method. `order` is best first.

        A metric that is no sum is linearised: `slopes` are its derivatives by hits and true counts.
        """
        rows, self._slopes = self.rows, None
        if slopes is not None:
            by_class = np.array([slopes[0], -slopes[0] - slopes[1]], dtype=np.float32)
            of_rest = np.median(by_class, axis=2, keepdims=True)
            self._slopes = np.concatenate([by_class, of_rest], axis=2)
        places, scale = self._sample(order[:_CONTENDERS])
        chances = self._chances.take(places, axis=1)
        costs = self._costs(slice(None), places).transpose(1, 2, 0)
        of_losses = logit.covariance_root(costs, chances, scale)
        design = rows.design.take(places, axis=1)
        of_weights = logit.covariance_root(design, chances, scale) @ self._root.T
        self._gradients = of_weights.T @ of_losses
        """Whitened weights by models: the derivative of the expected loss."""
        # Probit approximation to the logistic curve's mean slope, at the rows' mean variance.
        information = (chances * (1 - chances) @ scale).sum()
        variance = np.vdot(of_weights, of_weights) / (information + 1e-9)
        drawn = self._weight_noise @ self._gradients / np.sqrt(1 + np.pi / 4 * variance)
        # Common random numbers keep the chances steady from step to step.
        lines = (places + len(rows.numbers) * np.arange(len(costs))[:, None]).ravel() % _NOISE_LINES
        drawn += self._label_noise[lines].T @ of_losses
        return np.asarray(_WIDENING * np.vstack([drawn, -drawn]))

    def _sample(self, contenders: Ints) -> tuple[Ints, Floats]:
        """Priority sampling: some open rows, and how many rows each of them stands for."""
        is_open, chances = self.rows.is_open, self._chances[1:]
        if np.count_nonzero(is_open) <= _SUMMED_ROWS:
            return (places := np.flatnonzero(is_open)), np.ones(len(places), dtype=np.float32)
        costs = self._costs(contenders)
        # The small constants leave every open row some chance of being drawn.
        sizes = np.abs(costs - costs[0]).mean(axis=0) + 0.03 * np.abs(costs[0]) + 1e-3
        importance = (sizes * (chances * (1 - chances) + 1e-3)).sum(axis=0) * is_open
        priorities = importance / self._uniforms
        threshold = np.partition(priorities, -_SUMMED_ROWS - 1)[-_SUMMED_ROWS - 1]
        places = np.flatnonzero(priorities > threshold)
        return places, np.maximum(threshold / importance[places], 1)

    def explained(self, leader: int, contenders: Contenders) -> Floats:
        """Per place, the weighted variance that its label removes from the rivals' differences.

        A label settles its own row, and also moves the weights and so the guess at every other.
        """
        models, chances = np.append(leader, contenders.rivals), self._chances[1:]
        contrasts = np.vstack([-contenders.weights.sum(axis=0), contenders.weights]).T
        moves = self._root.T @ (self._gradients[:, models] @ contrasts.T)
        effects = np.tensordot(contrasts, self._costs(models), 1)
        effects += (moves.T @ self.rows.design.mT).transpose(1, 0, 2)
        squares = np.einsum("ksr,ksr->sr", effects, effects)
        means = np.einsum("ksr,sr->kr", effects, chances)
        return np.asarray(np.maximum((squares * chances).sum(0) - (means**2).sum(0), 0))

    def rises(self, leader: int, weights: Floats) -> Floats:
        """Per place, the expected rise of the row's lowest loss(k) - loss(leader), by `weights`."""
        count = min(_PROOF_RIVALS, np.count_nonzero(weights))
        rivals = np.argsort(-weights, kind="stable")[:count]
        apart, weights = self._costs(rivals), weights[rivals]
        apart -= self._costs(np.array([leader]))
        expected = (np.tensordot(weights, apart, 1) * self._chances[1:]).sum(axis=0)
        barred = np.where(self.rows.allowed > 0, np.float32(0), np.inf)
        apart += barred[1:]
        lowest = weights @ apart.min(axis=1).clip(max=barred[0])
        return np.asarray(np.maximum(expected - lowest, 0) * self.rows.is_open)

    def differences(self, leader: int, places: Ints) -> tuple[Floats, Floats]:
        """Places by models: the mean and the variance of loss(k) - loss(leader)."""
        first, more = self.rows.first_costs[:, places], self.rows.more_costs.take(places, axis=2)
        apart, chances = more - more[leader], self._chances[1:, places]
        mean = np.einsum("ksr,sr->kr", apart, chances)
        square = np.einsum("ksr,ksr,sr->kr", apart, apart, chances)
        return (first - first[leader] + mean).T, np.maximum(square - mean**2, 0).T
