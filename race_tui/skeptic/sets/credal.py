"""A credal set: all the distributions over label vectors that are thought possible."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence
from enum import StrEnum
from functools import cached_property
from typing import ClassVar, Self

import numpy as np

from race_tui.skeptic.sets import f1
from race_tui.skeptic.sets.corners import Corners
from race_tui.skeptic.sets.maximality import undominated
from race_tui.skeptic.sets.probabilities import DOUBT, Number, WrittenProbabilities
from race_tui.skeptic.sets.ranking import rankings_that_follow
from race_tui.skeptic.sets.vectors import VectorSet, spelled
from race_tui.support.arrays import Bools, Floats, Ints
from race_tui.support.errors import Fix, InputError
from race_tui.support.progress import Progress, unwatched


class Criterion(StrEnum):
    """Which vectors to keep, by their expected number of wrong labels."""

    MAXIMAL = "maximal"
    E_ADMISSIBLE = "e_admissible"
    INTERVAL_DOMINANCE = "interval_dominance"
    GAMMA_MINIMAX = "gamma_minimax"
    GAMMA_MINIMIN = "gamma_minimin"

    @classmethod
    def named(cls, name: str) -> Self:
        try:
            return cls(name.lower().replace("-", "_"))
        except ValueError:
            raise InputError(f"there is no criterion {name!r}; use {', '.join(cls)}") from None

    @property
    def heading(self) -> str:
        return _WORDING[self][0]

    @property
    def meaning(self) -> str:
        """What it keeps, in words that follow "the vectors"."""
        return _WORDING[self][1]


_WORDING = {
    Criterion.MAXIMAL: ("maximality", "that no other vector always beats"),
    Criterion.E_ADMISSIBLE: ("E-admissibility", "that are best for some allowed probabilities"),
    Criterion.INTERVAL_DOMINANCE: (
        "interval dominance",
        "whose best case is no worse than any worst case",
    ),
    Criterion.GAMMA_MINIMAX: ("Γ-minimax", "with the lowest worst case"),
    Criterion.GAMMA_MINIMIN: ("Γ-minimin", "with the lowest best case"),
}


class LabelLoss(StrEnum):
    """How an answer about all the labels of a row is judged."""

    HAMMING = "hamming"
    RANKING = "ranking"
    F1 = "f1"

    @property
    def heading(self) -> str:
        return {"hamming": "Hamming loss", "ranking": "ranking loss", "f1": "F1"}[self]

    def check(self, criterion: Criterion, labels: int) -> None:
        """Refuse a criterion or a number of labels that this loss does not take."""
        if self is LabelLoss.F1:
            f1.check_label_count(labels)
        if self is not LabelLoss.HAMMING and criterion is not Criterion.MAXIMAL:
            raise InputError(
                f"{criterion.heading} needs Hamming loss; {self.heading} is decided by maximality",
                fixes=[Fix("criterion", "maximal"), Fix("loss", "hamming")],
            )


class CredalSet(ABC):
    """A set of distributions over the vectors of some binary labels, and the decisions it supports.

    One answer beats, or dominates, another if its expected loss is lower under every distribution
    in the set. An answer that none beats is maximal. Ties are settled exactly, and tied answers
    are all kept. The loss is Hamming loss unless a method says otherwise.
    """

    labels: tuple[str, ...]

    _corners: Corners
    _IS_OF_PRODUCTS: ClassVar[bool] = False
    """Whether the labels are independent at each corner of the set."""

    @abstractmethod
    def __init__(self, written: WrittenProbabilities, labels: Sequence[str] | None) -> None: ...

    def _name_labels(self, count: int, labels: Sequence[str] | None) -> None:
        if count < 1:
            raise InputError("there are no labels; give the bounds of at least one")
        self.labels = tuple(f"Y{at + 1}" for at in range(count)) if labels is None else (*labels,)
        if len(self.labels) != count:
            raise InputError(f"there are {len(self.labels)} label names for {count} labels")
        name, uses = Counter(self.labels).most_common(1)[0]
        if uses > 1:
            raise InputError(f"the label name {name!r} is used {uses} times")

    @property
    @abstractmethod
    def marginals(self) -> Floats:
        """One row per label: the lower and upper probability that it is 1."""

    @cached_property
    @abstractmethod
    def order(self) -> Bools:
        """Labels by labels: whether label i is likelier than label j under every distribution."""

    @cached_property
    def outer(self) -> str:
        """The partial vector that the marginals alone give. It holds every maximal vector."""
        return "".join("1" if one > 0 else "0" if zero > 0 else "*" for one, zero in self._sides)

    def decide(
        self, criterion: Criterion | str = Criterion.MAXIMAL, progress: Progress = unwatched
    ) -> VectorSet:
        """The vectors that `criterion` keeps. Raises TooLargeError past its limit."""
        return self._decide(Criterion.named(criterion), progress)

    def maximal_rankings(self, progress: Progress = unwatched) -> list[tuple[str, ...]]:
        """The rankings of the labels, likeliest first, that none beats under ranking loss.

        Raises TooLargeError if `order` leaves too many to compare.
        """
        rankings = self._unbeaten_rankings(rankings_that_follow(self.order), progress)
        return [tuple(self.labels[at] for at in ranking) for ranking in rankings.tolist()]

    def maximal_f1(self, progress: Progress = unwatched) -> VectorSet:
        """The vectors that none beats on expected F1. Raises TooLargeError past the limit."""
        count = len(self.labels)
        codes = f1.candidates(count, self.order if self._IS_OF_PRODUCTS else None)
        scores = f1.F1Scores(count, codes)
        kept = codes[undominated(scores, self._corners, progress, self._corners.joints)]
        return VectorSet.of(spelled(code, count) for code in kept.tolist())

    def expected_f1(self, vector: str) -> tuple[float, float]:
        """The lower and upper expected F1 of `vector`."""
        return f1.expected_range(self._corners, vector)

    @abstractmethod
    def expected_losses(self, vectors: Sequence[str]) -> Floats:
        """One row per vector: the lower and upper expected number of wrong labels."""

    @abstractmethod
    def dominator(self, vector: str) -> str | None:
        """A maximal vector that beats `vector` under every distribution, if there is one."""

    def widened(self, amount: Number) -> Self:
        """The set with every interval wider by `amount` on each side, within 0 and 1."""
        return type(self)(self._corners.written.widened(amount), self.labels)

    @cached_property
    def _label_gains(self) -> Floats:
        return self._corners.lower_label_gains()

    @cached_property
    def _sides(self) -> Ints:
        """The exact signs of lower − 1/2 and of 1/2 − upper, for each label."""
        gains = self._label_gains
        if (abs(gains) <= DOUBT).any():
            gains = self._corners.exact.lower_label_gains()
        return np.asarray(np.sign(gains), dtype=int)

    @abstractmethod
    def _decide(self, criterion: Criterion, progress: Progress) -> VectorSet: ...

    @abstractmethod
    def _unbeaten_rankings(self, rankings: Ints, progress: Progress) -> Ints:
        """The maximal rows of `rankings`, which are all the rankings that follow `order`."""
