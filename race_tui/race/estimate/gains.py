"""How much each answer is expected to help each rival's bound against the leader."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from race_tui.models.boxes import Boxes
from race_tui.models.cases import Cases
from race_tui.models.study import Distance
from race_tui.race.estimate.completions import Completions, share_of
from race_tui.race.knowledge import Knowledge
from race_tui.race.proof.duel import Duel
from race_tui.race.proof.per_leader import PerLeader
from race_tui.support.arrays import Floats, Ints

_FAR = 30
"""Where an unbounded cell is taken to end, in ranges of its column. It is then asked first."""
_UNSAMPLED = 0.02
"""The chance of an ending that no sample shows."""
_DOUBT_WEIGHT = 30
"""Rows on which the leader may lose come first: on a false leader, all other work is wasted."""
_AHEAD_WEIGHT = 0.5
_SHARE_POWER = 0.7
"""Below 1, it favours a cell that helps against many rivals over one that settles a few."""


class Gains(PerLeader):
    """Questions by models, on the rows with open features.

    A row's term rises to 0 when "the rival is ahead" is ruled out, and to 1 when the rival is
    surely wrong and the leader surely right. Towards each goal, an answer gains the share of the
    remaining distance that it removes, times the chance of reaching the goal at all.
    """

    def __init__(self, knowledge: Knowledge, completions: Completions) -> None:
        super().__init__(knowledge, len(knowledge.pool), np.float32)
        self._completions = completions
        self._least, self._most = least, most = Boxes.of(knowledge.start).observed_range()
        self._far = _FAR * np.where(most > least, most - least, 1 + np.abs(most))

    def _with_far_ends(self, cases: Cases) -> Cases:
        far_below = np.minimum(self._least, cases.high) - self._far
        far_above = np.maximum(self._most, cases.low) + self._far
        return replace(
            cases,
            low=np.where(np.isinf(cases.low), far_below, cases.low),
            high=np.where(np.isinf(cases.high), far_above, cases.high),
        )

    def fill(self, values: NDArray[Any], lineup: Ints, rows: Ints) -> None:
        knowledge, rows = self.knowledge, rows[self._completions.has_open_features[rows]]
        for duel in knowledge.duels(lineup, rows, self._with_far_ends):
            group = duel.group
            numbers = knowledge.boxes.layout.feature_of[group.open_inputs]
            positions = np.hstack([group.choice_positions, numbers])
            gains = np.zeros((*positions.shape, len(knowledge.pool)), dtype=np.float32)
            gains[..., lineup] = self._of_duel(duel, lineup)
            values[knowledge.questions.at[group.rows[:, None], positions]] = gains

    def _of_duel(self, duel: Duel, lineup: Ints) -> Floats:
        """Rows by cells by the lineup. The choices come first, then the open inputs."""
        study, case_rows = duel.study, duel.for_cases(duel.group.rows)
        guesses = self._completions.likely[case_rows[:, None], study.cases.open_inputs]
        errs = self._completions.errs[case_rows[:, None], lineup]
        in_case = self._completions.in_cases(case_rows, study.cases)[:, None]
        ends_behind = share_of(in_case & ~errs & errs[:, :1])
        ends_level = share_of(in_case) - ends_behind
        ends_ahead = share_of(in_case & errs & ~errs[:, :1])

        to_level = study.distance("ahead", duel.may_be_ahead, guesses)
        worth = ends_level + _DOUBT_WEIGHT * np.sqrt(ends_level * ends_behind)
        worth += _UNSAMPLED / duel.group.cases_per_row

        is_hopeful = duel.in_some_case(ends_ahead > 0)
        right = study.distance("right", duel.for_cases(is_hopeful) & ~study.must_err, guesses)
        wrong = study.distance("wrong", study.first_may_err, guesses)
        to_ahead = Distance(right.now + wrong.now[:, :1], right.removed + wrong.removed[:, :1])
        return _progress(duel, to_level, worth) + _progress(
            duel, to_ahead, _AHEAD_WEIGHT * ends_ahead
        )


def _progress(duel: Duel, distance: Distance, worth: Floats) -> Floats:
    """`worth` is cases by models: what reaching the goal is worth, times the case's chance."""
    now = duel.by_row(distance.now).sum(axis=1)
    per_distance = (now > 0) / np.maximum(now, np.float32(1e-30))
    choices = np.zeros((len(now), len(duel.group.shape), now.shape[1]), dtype=np.float32)
    for axis in duel.choice_axes:
        # Choosing an option removes the cases of all the others.
        removed = now[:, None] - duel.by_option(distance.now, axis).sum(axis=2)
        expected = (duel.by_option(worth, axis).sum(axis=2) * removed).sum(axis=1)
        choices[:, axis] = expected * per_distance
    shares = duel.by_row(distance.removed).sum(axis=1) * per_distance[..., None]
    # Rounding leaves dust where nothing is removed, and the power would blow it up.
    shares = np.maximum(shares, 1e-5) ** _SHARE_POWER * (shares > 1e-5)
    numbers = shares * duel.by_row(worth).sum(axis=1)[..., None]
    return np.concatenate([choices, numbers.transpose(0, 2, 1)], axis=1)
