"""The rows whose label was open at the start: their likely labels, and the losses that follow."""

import numpy as np

from race_tui.race.estimate.batches import in_batches
from race_tui.race.estimate.features.completions import Completions
from race_tui.race.estimate.labels.learner import Learner, slots_of
from race_tui.race.estimate.labels.logit import covariance_root, log_odds, softmax
from race_tui.race.estimate.per_leader import PerLeader
from race_tui.race.knowledge import Knowledge
from race_tui.support.arrays import Floats, Ints

_FITTED_ANSWERS = 600
"""The model learns from this many answers, or from as many as a tenth of the rows."""
_SUMMED_ROWS = 600
"""Covariances are summed over a weighted sample of this many open rows."""
_CONTENDERS = 8
"""That sample favours the rows on which the best few models disagree."""
_NOISE_LINES = 2053
_SHARED_DOUBT = 0.35


class LabelRows:
    """Arrays go by place in `rows`. Call `update` after `Completions.update`."""

    def __init__(
        self,
        knowledge: Knowledge,
        learner: Learner,
        completions: Completions,
        draws: int,
        rng: np.random.Generator,
    ) -> None:
        self._knowledge, self._learner, self._completions = knowledge, learner, completions
        self.rows = np.flatnonzero(knowledge.start.label.open)
        self.questions = knowledge.questions.at[self.rows, -1]
        rows, slots, models = len(self.rows), learner.candidates.slots, len(knowledge.pool)
        self._classes = np.zeros((rows, slots - learner.candidates.has_rest), dtype=int)
        self._prior = np.zeros((slots, rows), dtype=np.float32)
        self._design = np.zeros((slots - 1, rows, learner.directions), dtype=np.float32)
        self._costs = np.zeros((models, slots, rows), dtype=np.float32)
        """The loss if the label is in the first slot; for the others, how much more it is."""
        self._allowed = np.zeros((slots, rows), dtype=np.float32)
        self.is_open = np.ones(rows, dtype=bool)
        self.is_precise = np.ones(rows, dtype=bool)
        """Whether the row's features are."""
        self._seen = np.zeros(rows, dtype=int)
        self._points = np.full((rows, knowledge.boxes.low.shape[1]), np.nan)
        self._is_studied = np.zeros(rows, dtype=bool)

        self._lots = 1 - rng.random(rows, dtype=np.float32)
        self._in_turn = rng.permutation(rows)
        self._weight_noise = _mirrored(rng, draws, learner.directions)
        self._label_noise = _mirrored(rng, draws, _NOISE_LINES)[: draws // 2].T.copy()
        self._floors = PerLeader(knowledge, self.rows, (models, rows), self._fill_floors)
        self._stale = knowledge.stale_rows(self.rows)
        self._used = np.array([-1])
        self.chances: Floats = np.zeros((slots, rows), dtype=np.float32)
        """Of the label, as slots by rows; all 0 where it is known."""
        self.losses: Floats = np.zeros(models, dtype=np.float32)
        """Per model, the expected loss on the rows whose label is open."""

    def update(self) -> None:
        if not len(places := self._stale.take()):
            return
        boxes, rows = self._knowledge.boxes, self.rows[places]
        has_moved = self._completions.covers[rows] | ~self._is_studied[places]
        has_moved |= (boxes.low[rows] != self._points[places]).any(axis=1)
        if has_moved.any():
            self._study(places[has_moved])
        for part in in_batches(places, boxes.labels.shape[1]):
            possible, classes = boxes.labels[self.rows[part]], self._classes[part]
            self._allowed[:, part] = self._learner.candidates.allowed(classes, possible).T
            self._seen[part] = slots_of(possible.argmax(axis=1), classes)
        self.is_open[places] = self._knowledge.is_open[self.questions[places]]
        self._refit(places)
        odds = log_odds(self._prior, self._design, self._posterior.mean)
        self.chances = softmax(odds + np.log(np.maximum(self._allowed, 1e-37))) * self.is_open
        counted = np.vstack([self.is_open, self.chances[1:]])
        self.losses = self._costs.reshape(len(self._costs), -1) @ counted.ravel()

    def _study(self, places: Ints) -> None:
        boxes, learner = self._knowledge.boxes, self._learner
        for part in in_batches(places, learner.entries_per_row):
            rows = self.rows[part]
            self._classes[part], self._prior[:, part], self._design[:, part] = learner.study(
                boxes, rows
            )
            self._points[part], self._is_studied[part] = boxes.low[rows], True
            self.is_precise[part] = (boxes.low[rows] == boxes.high[rows]).all(axis=1)
        batches = self._completions.predictions_on(self.rows[places], learner.candidates.slots)
        for at, predictions in batches:
            costs = learner.candidates.costs(self._classes[places[at]], predictions)
            costs[:, 1:] -= costs[:, :1]
            self._costs[..., places[at]] = costs.T

    def _refit(self, changed: Ints) -> None:
        """To the first answers in a fixed random order, so that most late steps need no fit."""
        answered = self._in_turn[~self.is_open[self._in_turn]]
        used = answered[: max(_FITTED_ANSWERS, len(self.rows) // 10)]
        if not np.array_equal(used, self._used) or np.isin(changed, used).any():
            arrays = self._prior[:, used], self._design.take(used, axis=1), self._seen[used]
            self._used, self._posterior = used, self._learner.fit(*arrays)

    def _fill_floors(self, floors: Floats, leader: int, places: Ints) -> None:
        for part in in_batches(places, self._costs.shape[0] * self._costs.shape[1]):
            apart = self._costs.take(part, axis=2)
            apart -= apart[leader].copy()
            apart[:, 0] = 0
            apart += np.where(self._allowed[:, part] > 0, np.float32(0), np.inf)
            floors[:, part] = apart.min(axis=1)

    def rises(self, leader: int, weights: Floats, places: Ints | slice = slice(None)) -> Floats:
        """Lines of `weights` by rows: the expected rise of the models' terms against the leader.

        A term is the lowest loss(k) - loss(leader) on the row, and `weights` have a column per k.
        """
        costs, chances = self._costs[:, 1:, places], self.chances[1:, places]
        rises = -(weights @ self._floors.of(leader)[:, places])
        for slot, chance in enumerate(chances):
            rises += chance * (
                weights @ costs[:, slot] - np.outer(weights.sum(1), costs[leader, slot])
            )
        return np.asarray(np.maximum(rises, 0) * self.is_open[places])

    def class_chances(self, place: int) -> Floats:
        """Per class, for one open label."""
        possible, named = self._knowledge.boxes.labels[self.rows[place]], self._classes[place]
        of_slot = self.chances[:, place].astype(float)
        chances = self._learner.candidates.shares * possible
        chances[named] = 0
        chances *= of_slot[-1] / max(chances.sum(), 1e-300)
        chances[named] = of_slot[: len(named)] * possible[named]
        return np.asarray(chances / chances.sum())

    def summarise(self, contenders: Ints) -> tuple[Floats, Floats]:
        """Draws by models of how far the loss lies from `losses`, and its slopes in the weights."""
        chances = self.chances
        places, scale = self._sample(contenders[:_CONTENDERS])
        chances = chances.take(places, axis=1)
        costs = self._costs[:, 1:].take(places, axis=2).transpose(1, 2, 0)
        of_losses = covariance_root(costs, chances, scale)
        slopes = covariance_root(self._design.take(places, axis=1), chances, scale).T @ of_losses
        # A row keeps its noise from step to step, so that the chances do not flicker.
        lines = (places + len(self.rows) * np.arange(len(costs))[:, None]).ravel() % _NOISE_LINES
        by_luck = self._label_noise[lines].T @ of_losses
        by_weights = self._posterior.draw(slopes, self._weight_noise)
        return by_weights + np.stack([by_luck, -by_luck], axis=1).reshape(by_weights.shape), slopes

    def shared_doubt(self, model: int) -> float:
        """How far all models' losses may be off together, judged by a good one's.

        The rows that get asked are those on which models differ, and say little about the rest.
        """
        greatest = np.count_nonzero(self.is_open) * (
            self._learner.candidates.shares @ self._knowledge.loss.worst
        )
        loss = float(self.losses[model])
        known = len(self._knowledge.table) - len(self.rows) + np.count_nonzero(~self.is_open) / 20
        return float(
            _SHARED_DOUBT * loss * max(1 - loss / (greatest + 1e-9), 0.3) / np.sqrt(1 + known / 30)
        )

    def _sample(self, contenders: Ints) -> tuple[Ints, Floats]:
        """Priority sampling: some open rows, and how many rows each of them stands for."""
        if np.count_nonzero(self.is_open) <= _SUMMED_ROWS:
            return (places := np.flatnonzero(self.is_open)), np.ones(len(places), dtype=np.float32)
        costs = self._costs[contenders, 1:]
        sizes = np.abs(costs - costs[0]).mean(axis=0) + np.float32(0.03) * np.abs(costs[0])
        doubt = self.chances[1:] * (1 - self.chances[1:]) + np.float32(0.01)
        importance = ((sizes + np.float32(1e-3)) * doubt).sum(axis=0) * self.is_open
        priorities = importance / self._lots
        threshold = np.partition(priorities, -_SUMMED_ROWS - 1)[-_SUMMED_ROWS - 1]
        places = np.flatnonzero(priorities > threshold)
        return places, np.maximum(threshold / importance[places], 1)

    def explained(
        self, models: Ints, weights: Floats, slopes: Floats, places: Ints | slice = slice(None)
    ) -> Floats:
        """Models by rows: the variance that a label removes from a loss less their weighted mean.

        A label settles its own row, and also moves the weights and so the guess at every other.
        """
        chances = self.chances[1:, places]
        moves = self._posterior.covariance_with(slopes[:, models])
        effects = self._costs[models, 1:][..., places]
        for slot, design in enumerate(self._design):
            effects[:, slot] += moves.T @ design[places].T
        effects -= np.tensordot(weights / weights.sum(), effects, 1)
        if len(chances) == 1:
            return np.asarray(effects[:, 0] ** 2 * (chances[0] * self.chances[0, places]))
        mean = np.einsum("ksr,sr->kr", effects, chances)
        square = np.einsum("ksr,ksr,sr->kr", effects, effects, chances)
        return np.asarray(np.maximum(square - mean**2, 0))

    def differences(self, leader: int, places: Ints) -> tuple[Floats, Floats]:
        """Rows by models: the mean and the variance of loss(k) - loss(leader)."""
        apart, chances = self._costs.take(places, axis=2), self.chances[1:, places]
        apart -= apart[leader].copy()
        mean = np.einsum("ksr,sr->kr", apart[:, 1:], chances)
        square = np.einsum("ksr,ksr,sr->kr", apart[:, 1:], apart[:, 1:], chances)
        return (apart[:, 0] + mean).T, np.maximum(square - mean**2, 0).T


def _mirrored(rng: np.random.Generator, draws: int, columns: int) -> Floats:
    """Standard normal draws by columns, whose second half is minus the first."""
    half = rng.standard_normal((draws // 2, columns), dtype=np.float32)
    return np.vstack([half, -half])
