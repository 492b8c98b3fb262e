"""How much each answer is expected to raise each rival's bound against the leader."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from race_tui.arrays import Floats, Ints
from race_tui.models.boxes import Boxes
from race_tui.models.cases import Cases
from race_tui.models.study import Distance
from race_tui.race.duel import Duel
from race_tui.race.guessing.completions import SAMPLES, Completions
from race_tui.race.guessing.knobs import knob
from race_tui.race.knowledge import Knowledge
from race_tui.race.per_leader import PerLeader


class Gains(PerLeader):
    """Questions by models, on the rows with open features.

    A row's term rises by one when "the rival is ahead" is ruled out, and by one more when the
    rival is surely wrong and the leader surely right. Towards each goal, an answer gains the
    share of the remaining distance that it removes, times the chance of reaching the goal at all.
    """

    def __init__(self, knowledge: Knowledge, completions: Completions) -> None:
        super().__init__(knowledge, len(knowledge.pool), np.float32)
        self._completions = completions
        least, most = Boxes.of(knowledge.start).observed_range()
        self._far = knob("far", 30) * np.where(most > least, most - least, 1 + np.abs(most))
        self._range = least, most

    def _with_far_ends(self, boxes: Cases) -> Cases:
        """Distances need ends. Far ones keep an unbounded cell the first thing to ask."""
        low = np.where(
            np.isinf(boxes.low), np.minimum(self._range[0], boxes.high) - self._far, boxes.low
        )
        high = np.where(
            np.isinf(boxes.high), np.maximum(self._range[1], low) + self._far, boxes.high
        )
        return Cases(low, high, boxes.labels, boxes.open_inputs)

    def fill(self, values: NDArray[Any], lineup: Ints, rows: Ints) -> None:
        knowledge, rows = self.knowledge, rows[self._completions.has_open_features[rows]]
        for duel in knowledge.duels(lineup, rows, self._with_far_ends):
            group = duel.group
            positions = np.hstack(
                [group.choice_positions, knowledge.boxes.layout.feature_of[group.open_inputs]]
            )
            gains = np.zeros((*positions.shape, len(knowledge.pool)), dtype=np.float32)
            gains[..., lineup] = self._of_duel(duel, lineup)
            values[knowledge.questions.at[group.rows[:, None], positions]] = gains

    def _of_duel(self, duel: Duel, lineup: Ints) -> Floats:
        """Rows by cells by the lineup. The choices come first, then the open inputs."""
        study, case_rows = duel.study, duel.for_cases(duel.group.rows)
        guesses = self._completions.likely[case_rows[:, None], study.cases.open_inputs]
        errs = self._completions.errs[case_rows[:, None], lineup]
        in_case = self._completions.in_cases(case_rows, study.cases)[:, None]
        ends_level = np.bitwise_count(in_case & (errs | ~errs[:, :1])) / np.float32(SAMPLES)
        ends_ahead = np.bitwise_count(in_case & errs & ~errs[:, :1]) / np.float32(SAMPLES)

        behind = duel.case_terms < 0
        to_level = study.distance("ahead", behind, guesses)
        hopeful = duel.for_cases(duel.by_row(ends_ahead).any(axis=1))
        right = study.distance("right", hopeful & ~study.must_err, guesses)
        wrong = study.distance("wrong", study.may_err & (np.arange(len(lineup)) == 0), guesses)
        to_ahead = Distance(right.now + wrong.now[:, :1], right.removed + wrong.removed[:, :1])
        floor = np.float32(knob("floor", 0.02) / duel.group.cases_per_row)
        return _progress(duel, to_level, (ends_level + floor) ** knob("wellpow", 1)) + knob(
            "plus", 1.0
        ) * _progress(duel, to_ahead, ends_ahead)


def _progress(duel: Duel, distance: Distance, chance: Floats) -> Floats:
    """`chance` is cases by models: that the row lies in this case and reaches the goal."""
    now = duel.by_row(distance.now).sum(axis=1)
    per_distance = (now > 0) / np.maximum(now, np.float32(1e-30))
    choices = np.zeros((len(now), len(duel.group.shape), now.shape[1]), dtype=np.float32)
    for axis in duel.choice_axes:
        removed = now[:, None] - duel.by_option(distance.now, axis).sum(axis=2)
        choices[:, axis] = (duel.by_option(chance, axis).sum(axis=2) * removed).sum(
            axis=1
        ) * per_distance
    shares = duel.by_row(distance.removed).sum(axis=1) * per_distance[..., None]
    shares = np.maximum(shares, 0) ** knob("sharepow", 1)
    numbers = shares * duel.by_row(chance).sum(axis=1)[..., None]
    return np.concatenate([choices, numbers.transpose(0, 2, 1)], axis=1)
