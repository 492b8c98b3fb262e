"""What the answers on one group of rows are expected to add to the bounds between models."""

import numpy as np

from race_tui.models.study import Outcome
from race_tui.race.estimate.features.completions import Completions
from race_tui.race.knowledge import Knowledge
from race_tui.race.proof.duel import Duel
from race_tui.support.arrays import Bools, Floats, Ints, Words

_UNSAMPLED = 0.02
"""Probability reserved for outcomes that no sample shows."""
_DOUBT_WEIGHT = 30
"""Weight of rows on which the leader may lose: work on a false leader is wasted."""
_AHEAD_WEIGHT = 0.5


class DuelGains:
    """A row's term rises to 0 once the rival is surely wrong or the leader surely right, and above
    0 once both are. Towards each goal, an answer gains the share of the remaining distance that it
    removes, times the chance of reaching the goal at all, times what a mistake on the row costs.

    `questions` are rows by open cells: first those whose options are cases, and then the others.
    """

    def __init__(self, duel: Duel, knowledge: Knowledge, completions: Completions) -> None:
        self._duel, self._knowledge, self._completions = duel, knowledge, completions
        group, layout = duel.group, knowledge.boxes.layout
        at, each = knowledge.questions.at[group.rows], np.arange(len(group.rows))[:, None]
        inputs, features = group.open_inputs, layout.feature_of[group.open_inputs]
        # A relaxed category is one cell, with an input from 0 to 1 per option.
        cell_of = np.cumsum(np.diff(features, prepend=-1) != 0, axis=1) - 1
        cells = np.full((len(at), cell_of.max(initial=-1) + 1), len(knowledge.questions))
        cells[each, cell_of] = at[each, features]
        self.questions = np.hstack([at[each, group.choice_positions[:, duel.choice_axes]], cells])
        self._has_input = duel.for_cases(np.arange(cells.shape[1])[:, None] == cell_of[:, None])

        values = completions.quantiles[at[each, features]]
        is_option = values == (inputs - np.searchsorted(layout.feature_of, features))[..., None]
        self._guesses = duel.for_cases(np.where(layout.is_number[inputs, None], values, is_option))

    def of(self, lineup: Ints, leaders: int) -> Floats:
        """Rows by cells by the lineup as rivals by its first models as leaders."""
        duel, study, completions = self._duel, self._duel.study, self._completions
        places = completions.place[duel.group.rows, None]
        is_wrong = completions.predictions[places, lineup] != completions.labels[places]
        rival_errs = duel.for_cases(_as_bits(is_wrong))[..., None]
        leader_errs, in_case = rival_errs[:, :leaders].mT, _as_bits(self._in_cases())[:, None, None]
        stakes = self._knowledge.loss.worst[study.cases.labels, None, None] / completions.samples
        ends_behind = np.bitwise_count(in_case & ~rival_errs & leader_errs).astype(np.float32)
        ends_ahead = np.bitwise_count(in_case & rival_errs & ~leader_errs).astype(np.float32)
        ends_level = np.bitwise_count(in_case) - ends_behind
        worth = ends_level + _DOUBT_WEIGHT * np.sqrt(ends_level * ends_behind)
        worth += _UNSAMPLED * completions.samples / duel.group.cases_per_row
        worth *= stakes
        ends_ahead *= _AHEAD_WEIGHT * stakes

        ahead = study.may_be_ahead(leaders)
        is_hopeful = duel.for_cases(duel.in_some_case(ends_ahead.any(axis=2)))
        may_pass = (is_hopeful | ahead.any(axis=2)) & ~study.must_err
        may_fail = study.may_err & (np.arange(len(lineup)) < leaders)
        of_rival = self._shares("right", may_pass)[..., None]
        of_leader = self._shares("wrong", may_fail)[:, :, None, :leaders]
        of_either = (of_rival + of_leader - of_rival * of_leader) * ahead[:, None]
        unsure = may_pass[..., None].astype(np.float32) + may_fail[:, None, :leaders]
        levelling = self._progress(ahead.astype(np.float32), of_either, worth)
        return levelling + self._progress(unsure, of_rival + of_leader, ends_ahead)

    def _in_cases(self) -> Bools:
        """Cases by samples: whether the sample has the case's label and categories."""
        knowledge, completions, duel = self._knowledge, self._completions, self._duel
        cases, feature_of = duel.study.cases, knowledge.boxes.layout.feature_of
        inside = completions.labels[completions.place[cases.rows]] == cases.labels[:, None]
        for features in duel.for_cases(duel.group.choice_positions[:, :-1]).T:
            values = completions.values[knowledge.questions.at[cases.rows, features]]
            inputs = np.searchsorted(feature_of, features.reshape(-1, 1)) + values.astype(int)
            inside &= np.take_along_axis(cases.low, inputs, axis=1) > 0
        return np.asarray(inside)

    def _shares(self, outcome: Outcome, wanted: Bools) -> Floats:
        """Cases by cells by models: the share that an answer removes of the room for an outcome."""
        by_input = self._duel.study.room_removed(outcome, wanted, self._guesses)
        return np.asarray(np.minimum(self._has_input @ by_input.mT, 1))

    def _progress(self, distance: Floats, removed: Floats, worth: Floats) -> Floats:
        """All are of cases. `worth` is what reaching the goal is worth, times the case's chance."""
        duel, gains = self._duel, []
        now = duel.by_row(distance).sum(axis=1, keepdims=True)
        per_distance = (now > 0) / np.maximum(now, 1)
        for axis in duel.choice_axes:
            # Choosing an option removes the cases of all the others.
            shares = (now - duel.by_option(distance, axis).sum(axis=2)) * per_distance
            gains.append((duel.by_option(worth, axis).sum(axis=2) * shares).sum(1, keepdims=True))
        shares = duel.by_row(removed).sum(axis=1) * per_distance
        return np.hstack([*gains, shares * duel.by_row(worth).sum(axis=1, keepdims=True)])


def _as_bits(flags: Bools) -> Words:
    """The last axis, of samples, as the bits of one number."""
    packed = np.packbits(flags, axis=-1)
    return packed.view(f"u{packed.shape[-1]}")[..., 0]
