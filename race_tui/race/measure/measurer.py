"""Measures a race's leader: it plans the strata, and reads the sample off the known cells."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from race_tui.race.estimate.guesses import Guesses
from race_tui.race.knowledge import Knowledge
from race_tui.race.measure.sample import OPEN, Frame, Outputs, Sample
from race_tui.race.measure.survey import Survey, deviations
from race_tui.race.measure.wilson import Z
from race_tui.race.proof.changes import PerLeader
from race_tui.support.arrays import Bools, Floats, Ints
from race_tui.table.table import RIGHT

_MOST_STRATA, _DRAWS_PER_STRATUM = 60, 15
_MOST_KINDS = 8
"""With more classes, rows are not split by the predicted one."""
_FEWEST_SAMPLED = 5
"""Fewer rows that a race picked at random are not worth a stratum."""
_LOT_STREAM = 12


class Measurer:
    """What lasts from step to step. With `is_random`, the first labels are the first draws."""

    def __init__(self, knowledge: Knowledge, ties: Ints, seed: int, is_random: bool) -> None:
        """`ties` ranks the questions in the order in which the race breaks its ties."""
        self._knowledge, self._ties, self._is_random = knowledge, ties, is_random
        rows = len(knowledge.start)
        self._is_reused = knowledge.start.is_label_reused
        """A race chose these rows, so they are a stratum of their own beside random labels."""
        self._is_given = ~knowledge.start.label.open & is_random
        lots = np.random.default_rng([seed, _LOT_STREAM]).permutation(rows) - rows * self._is_given
        self._frame_of = lru_cache(1)(
            lambda survey, model: Frame.of(survey.among(self._counted(model)), lots)
        )
        self._said = PerLeader(knowledge.changes, lambda: np.empty(rows, int), self._fill_said)
        self._unstratified = Survey.of(np.full(rows, 0.5), np.zeros(rows, int), self._is_reused, 1)

    def _fill_said(self, said: Ints, model: int, rows: Ints) -> None:
        possible = self._knowledge.possible_classes.of(model)[rows]
        # The last column is for NO_CLASS, which is -1.
        only = (possible.argmax(axis=1) + 1) % possible.shape[1] - 1
        said[rows] = np.where(np.count_nonzero(possible, axis=1) == 1, only, OPEN)

    def _counted(self, model: int) -> Bools:
        """The rows that bear on its score. Of outputs, those are the ones that it gave."""
        knowledge = self._knowledge
        return np.asarray((knowledge.first_votes[:, model] == RIGHT) | (not knowledge.loss.items))

    def _has_open_class(self, models: Sequence[int]) -> Bools:
        return np.asarray(np.any([self._said.of(model) == OPEN for model in models], axis=0))

    def survey(
        self, models: Sequence[int], guesses: Guesses, margin: float, budget: int | None
    ) -> Survey:
        """For the leader, perhaps followed by the model in use."""
        knowledge, votes, loss = self._knowledge, self._knowledge.first_votes, self._knowledge.loss
        said, positive = votes[:, models[0]], loss.metric.positive
        has_open_class, doubts = self._has_open_class(models), guesses.doubts(models[0]).clip(0, 1)
        is_settled = ~(knowledge.table.label.open | has_open_class) | ~self._counted(models[0])
        if self._is_random:
            # Stratify by disagreement: the guesses are fitted on the sample, and would bias it.
            doubts = 0.02 + 0.8 * (votes != said[:, None]).mean(axis=1)
            is_settled = self._is_reused
        elif positive is not None:
            # Taking one negative class for another is no mistake.
            rows = np.flatnonzero((said != positive) & ~has_open_class)
            doubts[rows] = guesses.class_chances(rows, positive).clip(0, 1)
        draws = min(self._draws(said, doubts[~is_settled], margin), budget or np.inf)
        strata = min(int(draws / _DRAWS_PER_STRATUM) + 1, _MOST_STRATA)
        if positive is not None:
            kinds = said == positive
        else:
            kinds = (said + 1) * (len(loss.classes) <= min(_MOST_KINDS, strata))
        # The rows that picked the leader would flatter its lead over the model in use.
        sampled = self._sampled_by_race(is_settled) if len(models) == 1 else []
        kinds = 2 * kinds + (said != votes[:, models[-1]])
        return Survey.of(doubts, kinds, is_settled, strata, sampled)

    def _draws(self, said: Ints, doubts: Floats, margin: float) -> float:
        """Neyman's sample size for rows of these doubts, if each mistake is a lost hit."""
        loss = self._knowledge.loss
        counts = np.bincount(said.clip(0), minlength=len(loss.classes))
        per_hit = loss.metric.slopes_of(counts, counts, counts)[0].max() or 1
        draws = (Z * per_hit * deviations(doubts).sum() / margin) ** 2
        return float(draws / (1 + draws / max(len(doubts), 1)))

    def _sampled_by_race(self, is_settled: Bools) -> list[Ints]:
        """Sets of rows with the same votes, whose known rows are the first in the order of ties.

        The race could not tell such rows apart, so those that it asked about are a random sample.
        """
        knowledge, votes = self._knowledge, self._knowledge.first_votes
        rows = np.flatnonzero(knowledge.start.label.open)
        rows = rows[np.argsort(self._ties[knowledge.questions.at[rows, -1]])]
        hashes = votes[rows] @ np.random.default_rng(0).integers(2**40, size=votes.shape[1])
        alike = np.unique(hashes, return_inverse=True)[1]
        known = np.bincount(alike, is_settled[rows]).astype(int)
        enough = np.flatnonzero((known >= _FEWEST_SAMPLED) & (known < np.bincount(alike)))
        sets = ((rows[alike == each], known[each]) for each in enough[:_MOST_STRATA])
        return [each for each, count in sets if is_settled[each[:count]].all()]

    def wanted(self, models: Sequence[int], askable: Bools) -> Bools:
        """Per question: whether its answer can help to settle its row for these models."""
        questions = self._knowledge.questions
        is_label = questions.position == len(self._knowledge.table.features)
        is_label &= self._counted(models[0])[questions.row]
        return np.asarray(askable & (is_label | self._has_open_class(models)[questions.row]))

    def sample(
        self, survey: Survey | None, models: Sequence[int], askable: Bools, margin: float | None
    ) -> Sample:
        """With no survey, all rows but the reused ones are one stratum."""
        knowledge = self._knowledge
        is_waiting = np.zeros(len(knowledge.table), dtype=bool)
        is_waiting[knowledge.questions.row[self.wanted(models, askable)]] = True
        if margin is None:
            # Nothing more will be asked, so the given rows' open features count both ways.
            is_waiting &= ~self._is_given
        frame = self._frame_of(survey or self._unstratified, models[0])
        outputs = [Outputs(self._said.of(m), knowledge.first_votes[:, m].clip(0)) for m in models]
        return Sample(frame, is_waiting, knowledge.boxes.labels, outputs, knowledge.loss.metric)
