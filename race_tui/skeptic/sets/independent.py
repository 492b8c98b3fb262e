"""Binary relevance: one interval per label, and decisions in time linear in their number."""

from collections.abc import Sequence
from functools import cached_property
from typing import Self

import numpy as np

from race_tui.skeptic.sets.credal import CredalSet
from race_tui.skeptic.sets.intervals import Number, ProbabilityIntervals
from race_tui.skeptic.sets.vectors import MOST_LISTED, TooLargeError, VectorSet, spelled
from race_tui.support.arrays import Bools, Floats
from race_tui.support.exact import over_one_denominator
from race_tui.support.progress import Progress


class IndependentLabels(CredalSet):
    """`marginals[i]` bounds the probability that label i is 1, whatever the others are."""

    def __init__(
        self,
        marginals: Sequence[Sequence[Number]] | Floats | ProbabilityIntervals,
        labels: Sequence[str] | None = None,
    ) -> None:
        super().__init__(len(marginals), labels)
        if not isinstance(marginals, ProbabilityIntervals):
            marginals = ProbabilityIntervals.checked(
                marginals, lambda at: f"label {self.labels[at]!r}"
            )
        self._bounds = marginals

    @property
    def marginals(self) -> Floats:
        return self._bounds.floats

    @cached_property
    def outer(self) -> str:
        return "".join(
            "1" if 2 * low > 1 else "0" if 2 * high < 1 else "*"
            for low, high in self._bounds.fractions
        )

    def expected_losses(self, vectors: Sequence[str]) -> Floats:
        ones = _ones("".join(vectors)).reshape(len(vectors), len(self.labels))
        return np.asarray(ones @ (1 - self.marginals[:, ::-1]) + ~ones @ self.marginals)

    def dominator(self, vector: str) -> str | None:
        mended = "".join(
            value if own == "*" else own for own, value in zip(self.outer, vector, strict=True)
        )
        return None if mended == vector else mended

    def advantage(self, better: str, worse: str) -> float:
        low, high = self.marginals.T
        gains = np.where(_ones(better), 2 * low - 1, 1 - 2 * high)
        return float(gains[_ones(better) != _ones(worse)].sum())

    def widened(self, amount: Number) -> Self:
        return type(self)(self._bounds.widened(amount), self.labels)

    def _maximal(self) -> VectorSet:
        return VectorSet(self.outer)

    def _e_admissible(self, progress: Progress) -> VectorSet:
        return self._maximal()

    def _gamma_minimax(self) -> VectorSet:
        sums = self._bounds.fractions.sum(axis=1)
        return VectorSet("".join("1" if sum_ > 1 else "0" if sum_ < 1 else "*" for sum_ in sums))

    def _gamma_minimin(self) -> VectorSet:
        return self._gamma_minimax()

    def _interval_dominance(self) -> VectorSet:
        # Start from a Γ-minimax vector. Changing a label raises the best case by |l + u - 1|,
        # and the best case may rise by the sum of the widths before it passes the worst case.
        count = len(self.labels)
        ends, one = over_one_denominator(self._bounds.fractions.flat)
        lows, highs = ends[0::2], ends[1::2]
        room = sum(highs) - sum(lows)
        changes = sorted(
            (abs(lows[at] + highs[at] - one), 1 << (count - 1 - at)) for at in range(count)
        )
        affordable = [(cost, bit) for cost, bit in changes if cost <= room]
        start = int(self._gamma_minimax().partial.replace("*", "0"), 2)
        if sum(cost for cost, _ in affordable) <= room:
            free = spelled(sum(bit for _, bit in affordable), count)
            values = zip(free, spelled(start, count), strict=True)
            return VectorSet("".join("*" if star == "1" else value for star, value in values))

        kept: list[int] = []

        def keep(code: int, left: int, first_change: int) -> None:
            kept.append(code)
            # Every subset of the changes made so far is kept too, so their number is a bound.
            if max(len(kept), 1 << (code ^ start).bit_count()) > MOST_LISTED:
                raise TooLargeError(
                    f"interval dominance keeps more than {MOST_LISTED:,} vectors here, "
                    "too many to list; the other criteria have no such limit"
                )
            for at in range(first_change, len(affordable)):
                cost, bit = affordable[at]
                if cost > left:
                    break
                keep(code ^ bit, left - cost, at + 1)

        keep(start, room, 0)
        return VectorSet.of(spelled(code, count) for code in kept)


def _ones(vector: str) -> Bools:
    return np.asarray(np.frombuffer(vector.encode(), dtype=np.uint8) == ord("1"))
