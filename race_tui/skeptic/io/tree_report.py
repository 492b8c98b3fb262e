"""What `skeptic tree` prints."""

from collections.abc import Sequence
from itertools import islice
from typing import Any

from race_tui.skeptic.sets.credal import CredalSet, Criterion
from race_tui.skeptic.sets.vectors import MOST_LISTED, TooLargeError, VectorSet, count_text
from race_tui.support.progress import Progress, unwatched
from race_tui.support.text_table import columns_text

_MOST_SHOWN = 16


class TreeReport:
    """The maximal set, and any other criteria. One of those that is past its limit is omitted."""

    def __init__(
        self, credal: CredalSet, others: Sequence[Criterion], progress: Progress = unwatched
    ) -> None:
        self._credal = credal
        self._kept: dict[Criterion, VectorSet | None] = {Criterion.MAXIMAL: credal.decide()}
        self.omitted: dict[Criterion, str] = {}
        for criterion in others:
            try:
                self._kept[criterion] = credal.decide(criterion, progress)
            except TooLargeError as error:
                self._kept[criterion], self.omitted[criterion] = None, str(error)

    def document(self) -> dict[str, Any]:
        found = {criterion: kept for criterion, kept in self._kept.items() if kept is not None}
        return {
            "labels": self._credal.labels,
            "marginals": self._credal.marginals.round(12).tolist(),
            "outer": self._credal.outer,
            **{
                criterion: None if kept is None or kept.size > MOST_LISTED else list(kept)
                for criterion, kept in self._kept.items()
            },
            "partial": {criterion: kept.partial for criterion, kept in found.items()},
            "omitted": self.omitted,
        }

    def text(self) -> str:
        credal = self._credal
        labels = zip(credal.labels, credal.outer, credal.marginals, strict=True)
        rows = [[name, value, f"{low:.4f}", f"{high:.4f}"] for name, value, (low, high) in labels]
        lines = [
            columns_text(["label", "prediction", "P(1) at least", "at most"], rows),
            "",
            f"Outer approximation, from each label alone: {credal.outer} "
            f"({count_text(VectorSet(credal.outer).size)} of {self._all} vectors)",
        ]
        for criterion, kept in self._kept.items():
            if kept is not None:
                lines += [
                    f"By {criterion.heading}, the vectors {criterion.meaning} "
                    f"({count_text(kept.size)} of {self._all}):",
                    f"  {_listing(kept)}",
                ]
        return "\n".join(lines)

    @property
    def _all(self) -> str:
        return count_text(2 ** len(self._credal.labels))


def _listing(kept: VectorSet) -> str:
    if kept.size <= _MOST_SHOWN:
        return " ".join(kept)
    if kept.members is None:
        return f"{kept.partial}, with 0 or 1 for each *"
    return f"{' '.join(islice(kept, _MOST_SHOWN))} ... (--json lists them)"
