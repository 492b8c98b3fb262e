"""The F-measure of a vector h against the truth y: 2 |h ∩ y| / (|h| + |y|), or 1 if both are empty.

Vectors are numbered here, with the first label as the highest bit.
"""

from functools import cache
from math import lcm

import numpy as np

from race_tui.skeptic.sets.corners import Corners
from race_tui.skeptic.sets.probabilities import Values
from race_tui.skeptic.sets.vectors import TooLargeError
from race_tui.support.arrays import Bools, Ints
from race_tui.support.errors import Fix

MOST_LABELS_FOR_F1 = 14
MOST_CANDIDATES = 4096
"""As many vectors as 12 labels have."""


def candidates(count: int, order: Bools | None) -> Ints:
    """The vectors that may be maximal. Give `order` only if the labels are independent at corners.

    There, a vector that holds a label but not an always likelier one is beaten by swapping them.
    """
    check_label_count(count)
    codes = np.arange(2**count)
    if order is not None:
        bits = 1 << np.arange(count)[::-1]
        for bit, likelier in zip(bits, bits @ order, strict=True):
            codes = codes[(codes & bit == 0) | (codes & likelier == likelier)]
    if len(codes) > MOST_CANDIDATES:
        raise _too_large(
            f"exact F1 compares at most {MOST_CANDIDATES:,} vectors, which is enough for any 12 "
            f"labels, and these {count} labels leave {len(codes):,}"
        )
    return codes


def expected_range(corners: Corners, vector: str) -> tuple[float, float]:
    check_label_count(len(vector))
    scores = _against_every_truth(int(vector, 2), len(vector), is_exact=False)
    return float(corners.best_joint(-scores) @ scores), float(corners.best_joint(scores) @ scores)


class F1Scores:
    """`CandidateScores` for the vectors `codes`. A corner is a probability for every vector."""

    def __init__(self, labels: int, codes: Ints) -> None:
        self.count, self._labels, self._codes = len(codes), labels, codes

    def closest(self, corners: Corners, ahead: int, behind: int) -> Values:
        high, low = (
            _against_every_truth(code, self._labels, corners.is_exact)
            for code in self._codes[[ahead, behind]].tolist()
        )
        return corners.best_joint(low - high)

    def expected(self, points: Values, candidates: Ints) -> Values:
        count, codes, is_exact = self._labels, self._codes[candidates], points.dtype == object
        # E F1(h) is the sum, over the labels i in h and the sizes s, of
        # P(Yᵢ = 1 and |Y| = s) × 2 / (|h| + s), which is far quicker than visiting every pair.
        shares, sizes = _shares(count, is_exact), np.arange(count + 1)
        by_size = [points[:, truths] @ bits for truths, bits in _truths_by_size(count, is_exact)]
        worth = np.stack(by_size, axis=-1) @ shares[sizes[:, None] + sizes]
        expected: Values = (worth[:, :, np.bitwise_count(codes)] * _bits(codes, count).T).sum(1)
        expected[:, codes == 0] = points[:, :1] * shares[0]
        return expected


def check_label_count(count: int) -> None:
    if count > MOST_LABELS_FOR_F1:
        raise _too_large(f"exact F1 takes at most {MOST_LABELS_FOR_F1} labels, not {count}")


def _too_large(cause: str) -> TooLargeError:
    return TooLargeError(
        f"{cause}. Use fewer labels, or Hamming or ranking loss",
        fixes=[
            Fix("loss", "hamming", "decides each label"),
            Fix("loss", "ranking", "orders the labels"),
        ],
    )


def _bits(codes: Ints, count: int) -> Ints:
    return codes[:, None] >> np.arange(count)[::-1] & 1


@cache
def _shares(count: int, is_exact: bool) -> Values:
    """2 / n for each n = |h| + |y|, and 1 for n = 0. Whole numbers share one denominator."""
    totals = range(1, 2 * count + 1)
    one = lcm(*totals)
    shares = np.array([one, *(2 * one // total for total in totals)], dtype=object)
    return shares if is_exact else shares.astype(float) / one


@cache
def _truths_by_size(count: int, is_exact: bool) -> list[tuple[Ints, Values]]:
    sizes = np.bitwise_count(np.arange(2**count))
    groups = (np.flatnonzero(sizes == size) for size in range(count + 1))
    return [(each, _bits(each, count).astype(object if is_exact else float)) for each in groups]


def _against_every_truth(code: int, count: int, is_exact: bool) -> Values:
    truths = np.arange(2**count)
    common = np.bitwise_count(truths & code)
    common[0] = code == 0
    scores: Values = common * _shares(count, is_exact)[np.bitwise_count(truths) + code.bit_count()]
    return scores
