"""Exact decisions under Hamming loss when the labels' probabilities cannot vary separately."""

from collections.abc import Sequence
from functools import cached_property
from typing import ClassVar

import numpy as np

from race_tui.skeptic.sets.admissibility import admissible
from race_tui.skeptic.sets.corners import GainCorners
from race_tui.skeptic.sets.credal import CredalSet, Criterion
from race_tui.skeptic.sets.maximality import undominated
from race_tui.skeptic.sets.probabilities import DOUBT
from race_tui.skeptic.sets.ranking import RankingScores
from race_tui.skeptic.sets.vectors import TooLargeError, VectorSet, completed, signs_of
from race_tui.support.arrays import Bools, Floats, Ints
from race_tui.support.progress import Progress

MOST_LABELS = 18
"""The most labels whose vectors are all given a score."""
MOST_UNDECIDED = 15
MOST_UNDECIDED_FOR_E_ADMISSIBILITY = 12

_SIGNS = {"0": [-1], "1": [1], "*": [-1, 1]}


class DependentLabels(CredalSet):
    """The base of trees and ensembles, whose labels cannot be decided one at a time.

    Comparisons are made in floats, and made again in exact whole numbers if they are close.
    """

    _corners: GainCorners
    _ALTERNATIVE: ClassVar[str]
    """What to do past a limit."""

    def expected_losses(self, vectors: Sequence[str]) -> Floats:
        signs = signs_of(vectors, len(self.labels))
        best, worst = -self._corners.lower_gains(-signs), self._corners.lower_gains(signs)
        return np.asarray(np.maximum((len(self.labels) - np.column_stack([best, worst])) / 2, 0))

    def dominator(self, vector: str) -> str | None:
        values = zip(self.outer, vector, strict=True)
        code = int("".join(value for own, value in values if own == "*") or "0", 2)
        while (change := int(self._improvements[code])) >= 0:
            code ^= change
        (best,) = completed(self.outer, [code])
        return None if best == vector else best

    @classmethod
    def check_interval_dominance(cls, labels: int) -> None:
        if labels > MOST_LABELS:
            raise TooLargeError(
                f"interval dominance takes at most {MOST_LABELS} labels here, and there are "
                f"{labels}. {cls._ALTERNATIVE}"
            )

    def _decide(self, criterion: Criterion, progress: Progress) -> VectorSet:
        match criterion:
            case Criterion.MAXIMAL:
                return self._maximal()
            case Criterion.E_ADMISSIBLE:
                return self._e_admissible(progress)
            case Criterion.INTERVAL_DOMINANCE:
                return self._interval_dominance()
        return self._best_vectors(1 if criterion is Criterion.GAMMA_MINIMAX else -1)

    def _maximal(self) -> VectorSet:
        unbeaten = np.flatnonzero(self._improvements < 0)
        if len(unbeaten) == len(self._improvements):
            return VectorSet(self.outer)
        return VectorSet.of(completed(self.outer, unbeaten.tolist()))

    def _e_admissible(self, progress: Progress) -> VectorSet:
        if self.outer.count("*") < 2:
            return self._maximal()
        self._require_few_undecided("E-admissibility", MOST_UNDECIDED_FOR_E_ADMISSIBILITY)
        vectors = np.array(list(self._maximal()))
        signs = signs_of(vectors.tolist(), len(self.labels))
        # A label on the vector's side of one half under every distribution is no constraint.
        assured = np.where(signs > 0, self._sides[:, 0], self._sides[:, 1]) >= 0
        demands = np.where(assured, 0, signs)
        kept = admissible(self._corners, demands, progress)
        return VectorSet.of(vectors[kept].tolist())

    def _interval_dominance(self) -> VectorSet:
        count = len(self.labels)
        self.check_interval_dominance(count)
        safest = signs_of([next(iter(self._best_vectors(1)))], count)
        # A vector's best case is the worst case of its opposite, negated.
        opposites = [[1, -1]] * count
        room = -self._corners.lower_gain_table(opposites) - self._corners.lower_gains(safest)
        kept = room >= 0
        if len(doubtful := np.flatnonzero(abs(room) <= DOUBT)):
            best_cases = -self._corners.exact.lower_gains(_rows_of_product(opposites, doubtful))
            kept[doubtful] = best_cases >= self._corners.exact.lower_gains(safest)
        return VectorSet.of(completed("*" * count, np.flatnonzero(kept).tolist()))

    def _unbeaten_rankings(self, rankings: Ints, progress: Progress) -> Ints:
        scores = RankingScores(rankings)
        return rankings[undominated(scores, self._corners, progress)]

    def _best_vectors(self, side: int) -> VectorSet:
        """The vectors with the best worst case (side 1) or best case (−1). All are maximal."""
        self._require_few_undecided("a Γ criterion", MOST_LABELS)
        signs = [[side * sign for sign in _SIGNS[value]] for value in self.outer]
        gains = side * self._corners.lower_gain_table(signs)
        close = np.flatnonzero(gains >= gains.max() - DOUBT)
        if len(close) > 1:
            exact = side * self._corners.exact.lower_gains(_rows_of_product(signs, close))
            close = close[exact == exact.max()]
        return VectorSet.of(completed(self.outer, close.tolist()))

    def _require_few_undecided(self, what: str, most: int) -> None:
        if (undecided := self.outer.count("*")) > most:
            raise TooLargeError(
                f"{what} takes at most {most} undecided labels, and this set leaves "
                f"{undecided} undecided. {self._ALTERNATIVE}"
            )

    @cached_property
    def _improvements(self) -> Ints:
        """For each completion of `outer`, the bits to flip for a sure gain, or −1 if none do."""
        undecided = [at for at, value in enumerate(self.outer) if value == "*"]
        self._require_few_undecided("exact inference", MOST_UNDECIDED)
        # Proposition 3, skipping the flips whose upper expected gain is not positive.
        signs = [[0] for _ in self.labels]
        for at in undecided:
            may_be_below_half, may_be_above_half = self._sides[at] < 0
            if may_be_below_half:
                signs[at].append(-1)
            if may_be_above_half:
                signs[at].append(1)
        sure = self._sure_gains(signs).reshape([len(signs[at]) for at in undecided])
        flips = np.asarray(sure, dtype=np.int16) - 1
        for axis, at in enumerate(undecided):
            bit = 1 << (len(undecided) - 1 - axis)
            by_sign = dict(zip(signs[at], np.moveaxis(flips, axis, 0), strict=True))
            by_value = [
                np.maximum(by_sign[0], by_sign[sign] | bit) if sign in by_sign else by_sign[0]
                for sign in (1, -1)
            ]
            flips = np.stack(by_value, axis=axis)
        return np.ravel(flips)

    def _sure_gains(self, signs: list[list[int]]) -> Bools:
        """Whether each row in `itertools.product(*signs)` gains under every distribution."""
        gains = self._corners.lower_gain_table(signs)
        sure = gains > DOUBT
        # Skip the first row, which is all zeros.
        if len(doubtful := np.flatnonzero(~sure & (gains >= -DOUBT))[1:]):
            sure[doubtful] = self._corners.exact.lower_gains(_rows_of_product(signs, doubtful)) > 0
        return sure


def _rows_of_product(signs: list[list[int]], numbers: Ints) -> Ints:
    """Those rows of `itertools.product(*signs)`."""
    columns = []
    for choices in reversed(signs):
        numbers, place = np.divmod(numbers, len(choices))
        columns.append(np.array(choices, np.int8)[place])
    return np.column_stack(columns[::-1])
