"""Label vectors in order of merit, with the reason why a criterion keeps or drops each."""

import numpy as np

from race_tui.skeptic.sets.credal import CredalSet, Criterion
from race_tui.skeptic.sets.independent import IndependentLabels
from race_tui.skeptic.sets.vectors import VectorSet
from race_tui.support.progress import Progress, unwatched

MOST_VARIED = 14


class VectorListing:
    """The kept vectors first, each group by its worst case. Raises TooLargeError past a limit.

    Of many independent labels, only the least certain vary; the rest take their likelier value.
    """

    def __init__(
        self, credal: CredalSet, criterion: Criterion, progress: Progress = unwatched
    ) -> None:
        self.credal, self.criterion = credal, criterion
        self.undominated = credal.decide()
        self.kept = credal.decide(criterion, progress)
        pattern = _varied_labels(credal)
        self.varied = [at for at, value in enumerate(pattern) if value == "*"]
        vectors = list(VectorSet(pattern))
        losses = credal.expected_losses(vectors)
        dropped = [vector not in self.kept for vector in vectors]
        order = np.lexsort([*losses.T.round(12), dropped])
        self.vectors: list[str] = [vectors[at] for at in order]
        self.losses = losses[order]
        self._boldest = int(self.losses[:, 0].round(12).argmin())
        self._safest = int(self.losses[:, 1].round(12).argmin())

    def digits(self, vector: str) -> str:
        """The part of `vector` in which the listed vectors differ."""
        return "".join(vector[at] for at in self.varied)

    def verdict(self, index: int) -> tuple[str, str]:
        """A word or two, and then the rival that they refer to, if any."""
        vector = self.vectors[index]
        if vector in self.kept:
            return "kept", ""
        if (better := self.credal.dominator(vector)) is not None:
            return "beaten", f" by {self.digits(better)}"
        return _WHY_DROPPED[self.criterion], ""

    def reason(self, index: int) -> str:
        vector = self.vectors[index]
        name, (low, high) = self.digits(vector), self.losses[index]
        if (better := self.credal.dominator(vector)) is not None:
            beaten = (
                f"whatever the probabilities, {self.digits(better)} gets "
                f"{_small(self.credal.advantage(better, vector))} fewer labels wrong on average."
            )
            if vector in self.kept:
                return f"{name} is kept, since only ranges are compared. Yet {beaten}"
            return f"{name} is out: {beaten}"
        if vector in self.kept:
            return (
                f"{name} is kept. On average it gets {low:.3f} to {high:.3f} labels wrong, and no "
                "other vector does better for all the probabilities that the intervals allow."
            )
        if self.criterion is Criterion.E_ADMISSIBLE:
            return (
                f"{name} is out: no single vector always beats it, but for any allowed "
                "probabilities some other vector is better."
            )
        case, end, rival = (
            ("best", 0, self._boldest)
            if self.criterion is Criterion.GAMMA_MINIMIN
            else ("worst", 1, self._safest)
        )
        own, lowest = self.losses[[index, rival], end]
        return (
            f"{name} is out: its {case} case is {own:.3f} wrong labels, and that of "
            f"{self.digits(self.vectors[rival])} is lower, at {lowest:.3f}."
        )


_WHY_DROPPED = {
    Criterion.E_ADMISSIBLE: "never best",
    Criterion.GAMMA_MINIMAX: "riskier",
    Criterion.GAMMA_MINIMIN: "less lucky",
}


def _small(value: float) -> str:
    return f"at least {value:.3g}" if value >= 1e-4 else "slightly"


def _varied_labels(credal: CredalSet) -> str:
    if not isinstance(credal, IndependentLabels):
        return "*" * len(credal.labels)
    leaning = abs(credal.marginals.sum(axis=1) - 1)
    decided = [value != "*" for value in credal.outer]
    varied = set(np.lexsort([leaning, decided])[:MOST_VARIED].tolist())
    likelier = credal.decide(Criterion.GAMMA_MINIMAX).partial.replace("*", "0")
    return "".join("*" if at in varied else value for at, value in enumerate(likelier))
