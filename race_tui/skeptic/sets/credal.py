"""A credal set: all the distributions over label vectors that some intervals allow."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence
from enum import StrEnum
from typing import Self

from race_tui.skeptic.sets.intervals import Number
from race_tui.skeptic.sets.vectors import VectorSet
from race_tui.support.arrays import Floats
from race_tui.support.errors import InputError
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


class CredalSet(ABC):
    """Decisions under Hamming loss. Ties are settled exactly, and tied vectors are all kept."""

    labels: tuple[str, ...]

    def __init__(self, count: int, labels: Sequence[str] | None) -> None:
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

    @property
    @abstractmethod
    def outer(self) -> str:
        """The partial vector that the marginals alone give. It holds every maximal vector."""

    def decide(
        self, criterion: Criterion | str = Criterion.MAXIMAL, progress: Progress = unwatched
    ) -> VectorSet:
        """The vectors that `criterion` keeps. Raises TooLargeError past its limit."""
        match Criterion.named(criterion):
            case Criterion.MAXIMAL:
                return self._maximal()
            case Criterion.E_ADMISSIBLE:
                return self._e_admissible(progress)
            case Criterion.INTERVAL_DOMINANCE:
                return self._interval_dominance()
            case Criterion.GAMMA_MINIMAX:
                return self._gamma_minimax()
            case Criterion.GAMMA_MINIMIN:
                return self._gamma_minimin()

    @abstractmethod
    def expected_losses(self, vectors: Sequence[str]) -> Floats:
        """One row per vector: the lower and upper expected number of wrong labels."""

    @abstractmethod
    def dominator(self, vector: str) -> str | None:
        """A maximal vector that beats `vector` under every distribution, if there is one."""

    @abstractmethod
    def advantage(self, better: str, worse: str) -> float:
        """The least by which the expected loss of `worse` exceeds that of `better`."""

    @abstractmethod
    def widened(self, amount: Number) -> Self:
        """The set with every interval wider by `amount` on each side, within 0 and 1."""

    @abstractmethod
    def _maximal(self) -> VectorSet: ...

    @abstractmethod
    def _e_admissible(self, progress: Progress) -> VectorSet: ...

    @abstractmethod
    def _interval_dominance(self) -> VectorSet: ...

    @abstractmethod
    def _gamma_minimax(self) -> VectorSet: ...

    @abstractmethod
    def _gamma_minimin(self) -> VectorSet: ...
