"""Hypotheses for a metric that is a ratio of sums, on open labels of one class against the rest.

One unknown of the ratio is cut into narrow bands. Within a band, "the rival leads by more than the
tolerance" implies three linear constraints, and so any convex combination (blend) of them. A
hypothesis is one rival in one band. Each bet is against the blend of highest estimated z-score.
"""

from collections.abc import Callable

import numpy as np

from race_tui.models.loss import FULL_SCORE, NO_CLASS
from race_tui.race.confidence.draws import shortened
from race_tui.race.confidence.hypotheses import Hypotheses
from race_tui.race.confidence.plan import Contest
from race_tui.race.estimate.guesses import Guesses
from race_tui.race.goal import Goal
from race_tui.race.knowledge import Knowledge
from race_tui.support.arrays import Bools, Floats, Ints
from race_tui.support.errors import Fix, InputError

BANDS = 100
_KINDS = np.array([[0, 0, 1], [0, 1, 1], [1, 0, 1], [1, 1, 1]])
"""What a positive row adds to the rival's hits, the leader's hits and the count of positives."""
_SHARES = (0, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.7, 1)
_BLENDS = np.array([b for s in _SHARES for b in ([1 - s, s, 0], [1 - s, 0, s])])
_MOST_BETS, _MOST_ENTRIES = 600, 2_000_000
"""Per draw, and per plan. Beyond these, the easiest hypotheses wait."""
_PRIOR_LABELS = 20
"""The prior's effective sample size."""

Constraint = tuple[Floats | float, Floats | float, Floats | float, Floats | float]
"""Weights of the rival's hits, the leader's hits, the positives and 1. The sum is 0 or more."""


def f1_constraints(rival: Floats, leader: float, rows: int, lead: Floats) -> list[Constraint]:
    """Bands of the rival's F1. `rival` and `leader` count their predicted positives."""
    edges = np.linspace(0, 1, BANDS + 1)
    low, high = edges[:-1], edges[1:]
    least = np.minimum(low * (rival - leader), high * (rival - leader))
    return [
        (1, -1, -lead / 2, -(least + lead * leader) / 2),
        (1, 0, -low / 2, -low * rival / 2),
        (-1, 0, high / 2, high * rival / 2),
    ]


def balanced_constraints(rival: Floats, leader: float, rows: int, lead: Floats) -> list[Constraint]:
    """Bands of the share of positives y. On each, y(1 - y) lies above its chord."""
    edges = np.sin(np.linspace(0, np.pi / 2, BANDS + 1)) ** 2
    low, high = edges[:-1], edges[1:]
    per_positive = (rival - leader) / rows + 2 * lead * (1 - low - high)
    return [
        (1, -1, -per_positive, -2 * lead * low * high * rows),
        (0, 0, 1, -low * rows),
        (0, 0, -1, high * rows),
    ]


CONSTRAINTS: dict[str, Callable[[Floats, float, int, Floats], list[Constraint]]] = {
    "f1": f1_constraints,
    "balanced-accuracy": balanced_constraints,
}


class Bands(Hypotheses):
    """A bet's term is what its row adds to the sum if it is positive. Other rows add 0."""

    per_rival, rows_per_plan, search_factor, swing = BANDS, 8, 2, 4.0
    gives_way_to_proof = False
    """A proof's forecast counts only rows of disagreement, and a ratio depends on all rows."""

    def __init__(self, knowledge: Knowledge, incumbent: int | None) -> None:
        super().__init__(knowledge, incumbent)
        metric, rows = knowledge.loss.metric, len(knowledge.table)
        if metric.name not in CONSTRAINTS:
            raise _refusal(metric.title)
        if any(column.open.any() for column in knowledge.start.features):
            raise _refusal(f"{metric.title} on open features")
        self._predictions = np.zeros((rows, len(knowledge.pool)), dtype=np.int16)
        self._stale = knowledge.stale_rows()
        self._positive = 1 if metric.positive is None else metric.positive
        self.worth_of_gap = 0.0, rows / 100
        if metric.positive is None and len(knowledge.loss.classes) != 2:
            raise _refusal(f"{metric.title} of other than two classes")
        if metric.positive is None and (self._predicted() == NO_CLASS).any():
            raise _refusal(f"{metric.title} where a model gives no class")

    def _predicted(self) -> Ints:
        knowledge = self._knowledge
        if len(rows := self._stale.take()):
            self._predictions[rows] = knowledge.pool.predict(knowledge.boxes.low[rows], rows)
        return self._predictions

    def _labels(self) -> tuple[Bools, Bools]:
        """Per row, whether it surely is positive, and whether that is open."""
        knowledge = self._knowledge
        may_be, is_open = knowledge.boxes.labels[:, self._positive], knowledge.table.label.open
        return may_be & ~is_open, may_be & is_open

    def rises(self, leader: int, rows: Ints, on: Ints, terms: Floats) -> tuple[Floats, Bools]:
        is_positive, is_open = (flags[rows] for flags in self._labels())
        return np.abs(terms) * (~is_open & (is_positive == (terms > 0))), is_open

    def _sums(self, goal: Goal, leader: int) -> tuple[Floats, Floats]:
        """Under a hypothesis, the terms of the open positive rows sum to at most a bound.

        This gives the terms, as hypotheses by constraints by kinds of row, and the bounds.
        """
        says, (is_positive, _) = self._predicted() == self._positive, self._labels()
        predicted, hits = says.sum(axis=0, dtype=float), says[is_positive].sum(axis=0)
        lead = np.maximum(goal.gaps(len(hits)) - 1, 0).clip(max=FULL_SCORE) / FULL_SCORE
        constraints = CONSTRAINTS[self._knowledge.loss.metric.name](
            predicted[:, None], predicted[leader], len(says), lead[:, None]
        )
        weights = np.empty((len(hits), BANDS, 3, 4))
        for at, place in np.ndindex(3, 4):
            weights[..., at, place] = constraints[at][place]
        known = np.stack(np.broadcast_arrays(hits, hits[leader], is_positive.sum(), 1), axis=1)
        bounds = np.einsum("kbcw,kw->kbc", weights, known) + 1e-9
        return -weights.reshape(-1, 3, 4)[..., :3] @ _KINDS.T, bounds.reshape(-1, 3)

    def _by_kind(self, says: Bools, leader: int, weights: Floats) -> Floats:
        """Hypotheses by kinds: the summed weights of these rows."""
        by_leader = np.stack([weights * ~says[:, leader], weights * says[:, leader]], axis=1)
        with_rival = says.T @ by_leader
        return np.hstack([by_leader.sum(axis=0) - with_rival, with_rival])[self.rival]

    def _allowances(self, leader: int, terms: Floats, bounds: Floats) -> Floats:
        says = self._predicted()[self._labels()[1]] == self._positive
        counts = self._by_kind(says, leader, np.ones(len(says)))
        return np.asarray(bounds - np.einsum("h...k,hk->h...", np.minimum(terms, 0), counts))

    def possible(self, goal: Goal, leader: int) -> Bools:
        can_hold = (self._allowances(leader, *self._sums(goal, leader)) >= 0).all(axis=1)
        return np.asarray(super().possible(goal, leader) & can_hold)

    def contest(
        self, goal: Goal, leader: int, needed: Floats, guesses: Guesses, prices: Floats
    ) -> Contest | None:
        rows = np.flatnonzero(self._labels()[1] & (prices > 0))
        if not len(rows) or not needed.any():
            return None
        chances = guesses.class_chances(rows, self._positive).clip(1e-3, 1 - 1e-3)
        says = self._predicted()[rows] == self._positive
        order, starts = _alike(says[:, [leader, *np.unique(self.rival[needed > 0])]], chances)
        rows, says, sizes = rows[order], says[order[starts]], np.diff(starts, append=len(rows))
        chances = np.add.reduceat(chances[order], starts) / sizes

        terms, bounds, variances, draws = self._blended(goal, leader, needed, says, sizes, chances)
        most = min(_MOST_BETS, 1 + _MOST_ENTRIES // len(sizes))
        on = np.sort(np.lexsort([-draws, needed == 0])[: min(most, np.count_nonzero(needed))])
        by_group = terms[on, 2 * says[:, self.rival[on]] + says[:, [leader]]]
        heights, chances = np.abs(by_group) * sizes[:, None], chances[:, None]
        labels = len(self._predictions) - len(rows) + _PRIOR_LABELS
        return Contest(
            leader,
            on,
            rows,
            sizes,
            terms=shortened(by_group),
            rises=heights * np.where(by_group > 0, chances, 1 - chances),
            variances=heights**2 * chances * (1 - chances),
            allowance=self._allowances(leader, terms, bounds)[on],
            needed=needed[on],
            uncertainty=np.sqrt(variances[on] / labels),
            prices=np.ones(len(sizes)),
            later_draws=self.rows_per_plan * (np.count_nonzero(needed) / len(on) - 1),
        )

    def _blended(
        self, goal: Goal, leader: int, needed: Floats, says: Bools, sizes: Ints, chances: Floats
    ) -> tuple[Floats, Floats, Floats, Floats]:
        """Per hypothesis: the best blend's terms and bound, its variance per draw, and its draws.

        The blend depends on how rows are drawn and the reverse, so the two are refined in turn.
        """
        terms, bounds = self._sums(goal, leader)
        terms, bounds, each = _BLENDS @ terms, bounds @ _BLENDS.T, np.arange(len(self))
        expected = self._by_kind(says, leader, sizes * chances)
        margins = np.einsum("hbk,hk->hb", terms, expected) - bounds
        doubts = sizes**2 * chances * (1 - chances)
        kinds, importance = 2 * says + says[:, [leader]], says.any(axis=1) + 0.01
        for _ in range(3):
            shares = np.sqrt(doubts * importance)
            spread = self._by_kind(says, leader, doubts * shares.sum() / shares)
            variances = np.einsum("hbk,hk->hb", terms**2, spread) + 1e-12
            best = (
                each,
                np.where(variances > 1e-9, margins / np.sqrt(variances), -np.inf).argmax(axis=1),
            )
            draws = needed / (np.maximum(margins[best], 0) ** 2 / variances[best] + 1e-3)
            weights = (draws / draws.max()) ** 4 / variances[best]
            by_kind = (weights[:, None] * terms[best] ** 2).reshape(-1, BANDS, 4).sum(axis=1)
            importance = by_kind[np.arange(len(by_kind)), kinds].sum(axis=1)
            importance += 1e-4 * importance.max() + 1e-30
        return terms[best], bounds[best], variances[best], draws


def _alike(says: Bools, chances: Floats) -> tuple[Ints, Ints]:
    """An order that groups rows by predictions and rough chance, and each group's start."""
    levels = np.rint(2 * np.log(chances / (1 - chances))).astype(np.int8)
    keys = np.column_stack([levels.view(np.uint8), np.packbits(says, axis=1)])
    order = np.lexsort(keys.T)
    return order, np.flatnonzero(np.append(True, np.diff(keys[order], axis=0).any(axis=1)))


def _refusal(case: str) -> InputError:
    return InputError(
        f"there is no confident stop for {case}; leave it out, and race to a budget or a proof",
        field="confidence",
        fixes=[Fix("measure", "2%", "to measure the winner's score on random rows instead")],
    )
