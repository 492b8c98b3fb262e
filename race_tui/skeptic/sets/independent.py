"""Binary relevance: one interval per label, and decisions in time linear in their number."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from race_tui.skeptic.sets.corners import Corners, product_distributions
from race_tui.skeptic.sets.credal import CredalSet, Criterion
from race_tui.skeptic.sets.probabilities import Number, Values, WrittenProbabilities
from race_tui.skeptic.sets.vectors import MOST_LISTED, TooLargeError, VectorSet, signs_of, spelled
from race_tui.support.arrays import Bools, Floats, Ints
from race_tui.support.progress import Progress


class _BoxCorners(Corners):
    """`numbers` has a [lower, upper] row per label. A corner picks an end of each."""

    def lower_label_gains(self) -> Values:
        return np.asarray((2 * self.numbers - self.one) * [1, -1])

    def best_joint(self, values: Values) -> Values:
        # Summing out one label at a time, at both its ends, gives the expectation at every corner.
        for chances in self.numbers[::-1]:
            zero, one = values[0::2], values[1::2]
            values = np.concatenate([zero * self.one + (one - zero) * each for each in chances])
        count = len(self.numbers)
        ends = list(map(int, spelled(int(values.argmax()), count)))
        joint: Values = product_distributions(self.numbers[range(count), ends][None], self.one)[0]
        return joint


class IndependentLabels(CredalSet):
    """A credal set in which no label depends on another.

    `marginals[i]` is the lower and upper probability that label i is 1.
    """

    _IS_OF_PRODUCTS = True

    def __init__(
        self,
        marginals: Sequence[Sequence[Number]] | Floats | WrittenProbabilities,
        labels: Sequence[str] | None = None,
    ) -> None:
        self._name_labels(len(marginals), labels)
        if not isinstance(marginals, WrittenProbabilities):
            marginals = WrittenProbabilities.intervals(
                marginals, lambda at: f"label {self.labels[at]!r}"
            )
        self._corners = _BoxCorners(marginals)

    @property
    def marginals(self) -> Floats:
        return self._corners.numbers

    @cached_property
    def order(self) -> Bools:
        low, high = self._corners.written.comparable().T
        return np.asarray(low[:, None] > high)

    def expected_losses(self, vectors: Sequence[str]) -> Floats:
        ones = signs_of(vectors, len(self.labels)) > 0
        return np.asarray(ones @ (1 - self.marginals[:, ::-1]) + ~ones @ self.marginals)

    def dominator(self, vector: str) -> str | None:
        mended = "".join(
            value if own == "*" else own for own, value in zip(self.outer, vector, strict=True)
        )
        return None if mended == vector else mended

    def _unbeaten_rankings(self, rankings: Ints, progress: Progress) -> Ints:
        # Each is best under some distribution: the one that gives every label the smallest upper
        # bound among itself and the labels ranked above it.
        return rankings

    def _decide(self, criterion: Criterion, progress: Progress) -> VectorSet:
        if criterion in (Criterion.MAXIMAL, Criterion.E_ADMISSIBLE):
            return VectorSet(self.outer)
        if criterion is Criterion.INTERVAL_DOMINANCE:
            return self._interval_dominance()
        return self._gamma_minimax()  # It equals Γ-minimin.

    def _gamma_minimax(self) -> VectorSet:
        sums = self._corners.written.fractions.sum(axis=1)
        return VectorSet("".join("1" if sum_ > 1 else "0" if sum_ < 1 else "*" for sum_ in sums))

    def _interval_dominance(self) -> VectorSet:
        # Start from a Γ-minimax vector. Changing a label raises the best case by |l + u - 1|,
        # and the best case may rise by the sum of the widths before it passes the worst case.
        count = len(self.labels)
        (lows, highs), one = self._corners.exact.numbers.T, self._corners.exact.one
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

        # The changes come cheapest first, so a vector that cannot afford one is done.
        kept, unfinished = [start], [(start, room)]
        for cost, bit in affordable:
            unfinished = [(code, left) for code, left in unfinished if cost <= left]
            kept += [code ^ bit for code, _ in unfinished]
            unfinished += [(code ^ bit, left - cost) for code, left in unfinished]
            if len(kept) > MOST_LISTED:
                raise TooLargeError(
                    f"interval dominance keeps more than {MOST_LISTED:,} vectors here, "
                    "too many to list; the other criteria have no such limit"
                )
        return VectorSet.of(spelled(code, count) for code in kept)
