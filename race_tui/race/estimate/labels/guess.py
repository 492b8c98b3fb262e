"""The likely labels of the open rows, and what follows from them for the models' losses."""

import numpy as np

from race_tui.race.estimate.batches import in_batches
from race_tui.race.estimate.contenders import Contenders
from race_tui.race.estimate.features.completions import Completions
from race_tui.race.estimate.labels.logit import covariance_root, log_odds, softmax
from race_tui.race.estimate.labels.model import LabelModel
from race_tui.race.estimate.labels.rows import LabelRows
from race_tui.race.knowledge import Knowledge
from race_tui.race.proof.changes import PerLeader
from race_tui.support.arrays import Floats, Ints

_FITTED_ANSWERS = 600
"""The model learns from this many answers, or from as many as a twentieth of the rows."""
_SUMMED_ROWS = 500
"""Covariances are summed over a weighted sample of this many open rows."""
_CONTENDERS = 8
"""That sample favours the rows on which the best few models disagree."""
_NOISE_LINES = 2053
_WIDENING = 1.4
"""The model is never quite right, so the true losses stray further than it says."""
_SURPRISE = 0.04
"""In the covariances, the chance that a label is any of those that its cell allows."""
_SEARCH_POWER = 2 / 3
_SEARCH_SURPRISE = 0.18
"""The search takes the chances to this power and allows for more surprises. Otherwise it passes
over the rows on which one good model is right against a wrong consensus."""
_SHARED_DOUBT = 0.4
"""All the models' losses may be off in the same direction, by this share of a good model's loss:
the rows on which they agree are never asked, so nothing shows how often they are wrong there."""
_LABELS_PER_DOUBT = 30
_ANSWERS_PER_DOUBT = 600
"""That doubt's variance halves with this many labels known at the start, or this many answers."""

_EVERY_ROW = slice(None)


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
        self._knowledge, self._label_model = knowledge, label_model
        self.rows = LabelRows(knowledge, label_model, completions)
        numbers = self.rows.numbers
        self._uniforms = 1 - rng.random(len(numbers), dtype=np.float32)
        self._in_turn = rng.permutation(len(numbers))
        half = rng.standard_normal((draws // 2, label_model.directions), dtype=np.float32)
        self._weight_noise = np.vstack([half, -half])
        self._label_noise = rng.standard_normal((_NOISE_LINES, draws // 2), dtype=np.float32)
        shape = len(knowledge.pool), len(numbers)
        self._floors = PerLeader(
            knowledge.changes, lambda: np.zeros(shape, np.float32), self._fill_floors, numbers
        )
        self._is_fitted_to = np.zeros(len(numbers), dtype=bool)
        self._posterior = label_model.fit(
            self.rows.prior[:, :0], self.rows.design[:, :0], numbers[:0]
        )
        self._odds: Floats = self.rows.prior
        self._chances: Floats = np.zeros_like(self.rows.prior)
        """Of the label, as slots by rows; all 0 where it is known."""
        self.losses: Floats = np.zeros(len(knowledge.pool))
        """Per model, the expected loss on the rows whose label is open."""

    def update(self) -> None:
        rows = self.rows
        if not len(changed := rows.update()):
            return
        self._refit(changed)
        self._odds = log_odds(rows.prior, rows.design, self._posterior.mean)
        self._odds += np.log(np.maximum(rows.allowed, 1e-37))
        self._chances = softmax(self._odds) * rows.is_open
        more = rows.more_costs.reshape(len(self.losses), -1) @ self._chances[1:].ravel()
        self.losses = rows.first_total + more

    def _refit(self, changed: Ints) -> None:
        """To the first answers in a fixed random order, so that most late steps need no fit."""
        rows = self.rows
        answered = self._in_turn[~rows.is_open[self._in_turn]]
        used = answered[: max(_FITTED_ANSWERS, len(rows.numbers) // 20)]
        was_used, self._is_fitted_to = self._is_fitted_to, np.zeros_like(self._is_fitted_to)
        self._is_fitted_to[used] = True
        if (was_used | self._is_fitted_to)[changed].any():
            arrays = rows.prior[:, used], rows.design.take(used, axis=1), rows.seen[used]
            self._posterior = self._label_model.fit(*arrays)

    def deviations(self, contenders: Ints) -> Floats:
        """Draws by models: how far the loss lies from `losses`. `contenders` start at the best."""
        rows = self.rows
        places, scale = self._sample(contenders[:_CONTENDERS])
        chances = self._chances.take(places, axis=1)
        chances = _with_surprise(chances, rows.allowed.take(places, axis=1), _SURPRISE)
        costs = rows.more_costs.take(places, axis=2).transpose(1, 2, 0)
        of_losses = covariance_root(costs, chances, scale)
        of_weights = covariance_root(rows.design.take(places, axis=1), chances, scale)
        self._slopes = of_weights.T @ of_losses
        # A row keeps its noise from step to step, so that the chances do not flicker.
        lines = (places + len(rows.numbers) * np.arange(len(costs))[:, None]).ravel() % _NOISE_LINES
        by_luck = self._label_noise[lines].T @ of_losses
        by_luck += np.float32(self._shared_doubt(self.losses[contenders[0]]) / _WIDENING)
        drawn = self._posterior.draw(self._slopes, self._weight_noise)
        drawn[::2] += by_luck
        drawn[1::2] -= by_luck
        return _WIDENING * drawn

    def _shared_doubt(self, loss: float) -> float:
        knowledge, rows = self._knowledge, len(self.rows.numbers)
        still_open = int(np.count_nonzero(self.rows.is_open))
        greatest = still_open * float(self._label_model.candidates.shares @ knowledge.loss.worst)
        learned = (len(knowledge.table) - rows) / _LABELS_PER_DOUBT
        learned += (rows - still_open) / _ANSWERS_PER_DOUBT
        room = max(1 - loss / (greatest + 1e-9), 0.3)
        return float(_SHARED_DOUBT * (loss + 0.02 * greatest) * room / np.sqrt(1 + learned))

    def _sample(self, contenders: Ints) -> tuple[Ints, Floats]:
        """Priority sampling: some open rows, and how many rows each of them stands for."""
        is_open, chances = self.rows.is_open, self._chances[1:]
        if np.count_nonzero(is_open) <= _SUMMED_ROWS:
            return (places := np.flatnonzero(is_open)), np.ones(len(places), dtype=np.float32)
        costs = self.rows.more_costs[contenders]
        # The small constants leave every open row some chance of being drawn.
        sizes = np.abs(costs - costs[0]).mean(axis=0) + 0.03 * np.abs(costs[0]) + 1e-3
        importance = (sizes * (chances * (1 - chances) + 0.01)).sum(axis=0) * is_open
        priorities = importance / self._uniforms
        threshold = np.partition(priorities, -_SUMMED_ROWS - 1)[-_SUMMED_ROWS - 1]
        places = np.flatnonzero(priorities > threshold)
        return places, np.maximum(threshold / importance[places], 1)

    def explained(
        self, leader: int, contenders: Contenders, places: Ints | slice = _EVERY_ROW
    ) -> Floats:
        """Rivals by places: the weighted variance that a label removes from their differences.

        A label settles its own row, and also moves the weights and so the guess at every other.
        """
        rows, models = self.rows, np.append(leader, contenders.rivals)
        contrasts = np.column_stack([-contenders.weights.sum(axis=1), contenders.weights])
        moves = self._posterior.covariance_with(self._slopes[:, models] @ contrasts.T)
        effects = np.tensordot(contrasts, rows.more_costs[models][..., places], 1)
        effects += (rows.design[:, places] @ moves).transpose(2, 0, 1)
        flatter = softmax(_SEARCH_POWER * self._odds[:, places])
        chances = _with_surprise(flatter, rows.allowed[:, places], _SEARCH_SURPRISE)
        chances *= rows.is_open[places]
        if len(chances) == 2:
            effects *= effects
            effects *= chances[0] * chances[1]
            return effects[:, 0]
        return _moments(effects, chances[1:])[1]

    def rises(self, leader: int, weights: Floats, places: Ints | slice = _EVERY_ROW) -> Floats:
        """Lines of `weights` by places: the expected rise of the models' terms against the leader.

        A term is the lowest loss(k) - loss(leader) on the row, and `weights` have a column per k.
        """
        costs, totals = self.rows.more_costs[..., places], weights.sum(axis=1, keepdims=True)
        rises = -(weights @ self._floors.of(leader)[:, places])
        for slot, chances in enumerate(self._chances[1:, places]):
            rises += chances * (weights @ costs[:, slot] - totals * costs[leader, slot])
        return np.asarray(np.maximum(rises, 0) * self.rows.is_open[places])

    def _fill_floors(self, floors: Floats, leader: int, places: Ints) -> None:
        """Models by rows: the term, less what it is if the label is in the first slot."""
        for part in in_batches(places, self.rows.more_costs[..., 0].size):
            barred = np.where(self.rows.allowed[:, part] > 0, np.float32(0), np.inf)
            apart = self.rows.more_costs.take(part, axis=2)
            apart += barred[1:] - apart[leader]
            floors[:, part] = np.minimum(apart.min(axis=1), barred[0])

    def differences(self, leader: int, places: Ints) -> tuple[Floats, Floats]:
        """Places by models: the mean and the variance of loss(k) - loss(leader)."""
        first, more = self.rows.first_costs[places], self.rows.more_costs.take(places, axis=2)
        mean, variance = _moments(more - more[leader], self._chances[1:, places])
        return first - first[:, [leader]] + mean.T, variance.T

    def class_chances(self, place: int) -> Floats:
        """Per class, for one open label."""
        possible = self._knowledge.boxes.labels[self.rows.numbers[place]]
        named, of_slot = self.rows.classes[place], self._chances[:, place].astype(float)
        chances = self._label_model.candidates.shares * possible
        chances[named] = 0
        chances *= of_slot[-1] / max(chances.sum(), 1e-300)
        chances[named] = of_slot[: len(named)] * possible[named]
        return np.asarray(chances / chances.sum())


def _with_surprise(chances: Floats, allowed: Floats, surprise: float) -> Floats:
    """Slots by rows. With the chance `surprise`, the label is any that its cell allows."""
    return np.asarray((1 - surprise) * chances + allowed * (surprise / allowed.sum(axis=0)))


def _moments(values: Floats, chances: Floats) -> tuple[Floats, Floats]:
    """Over the slots: mean and variance of models by slots by rows, 0 in the omitted first slot."""
    mean = np.einsum("ksr,sr->kr", values, chances)
    return mean, np.maximum(np.einsum("ksr,ksr,sr->kr", values, values, chances) - mean**2, 0)
