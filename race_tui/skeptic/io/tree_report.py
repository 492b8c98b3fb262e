"""What `skeptic tree` prints, under each loss."""

from collections.abc import Sequence
from itertools import islice
from typing import Any, Protocol

import numpy as np

from race_tui.skeptic.io.words import interval_text, places_text
from race_tui.skeptic.sets.credal import CredalSet, Criterion, LabelLoss
from race_tui.skeptic.sets.ranking import places
from race_tui.skeptic.sets.vectors import MOST_LISTED, TooLargeError, VectorSet, count_text
from race_tui.support.arrays import Bools
from race_tui.support.progress import Progress
from race_tui.support.text import listed
from race_tui.support.text_table import columns_text

_MOST_SHOWN = 16


class TreeReport(Protocol):
    """The decisions on one credal set."""

    omitted: dict[Criterion, str]
    """The reason for each result that is past its limit."""

    def document(self) -> dict[str, Any]: ...

    def text(self) -> str: ...


def tree_report(
    credal: CredalSet, loss: LabelLoss, others: Sequence[Criterion], progress: Progress
) -> TreeReport:
    """The maximal answers under `loss`, and what each of the `others` keeps under Hamming loss."""
    match loss:
        case LabelLoss.HAMMING:
            return _HammingReport(credal, others, progress)
        case LabelLoss.RANKING:
            return _OrderReport(credal, progress)
        case LabelLoss.F1:
            return _F1Report(credal, progress)


def order_document(labels: Sequence[str], order: Bools) -> dict[str, Any]:
    """For each label, the labels that are always below it, and its first and last place."""
    names = np.array(labels, dtype=object)
    below = {name: names[row].tolist() for name, row in zip(labels, order, strict=True)}
    return {"order": below, "places": places(order).tolist()}


class _HammingReport:
    def __init__(self, credal: CredalSet, others: Sequence[Criterion], progress: Progress) -> None:
        self._credal = credal
        self._kept = {Criterion.MAXIMAL: credal.decide()}
        self.omitted: dict[Criterion, str] = {}
        for criterion in others:
            try:
                self._kept[criterion] = credal.decide(criterion, progress)
            except TooLargeError as error:
                self.omitted[criterion] = error.message

    def document(self) -> dict[str, Any]:
        return {
            **_heading(self._credal, LabelLoss.HAMMING),
            **{
                criterion: None if kept.size > MOST_LISTED else list(kept)
                for criterion, kept in self._kept.items()
            },
            **dict.fromkeys(self.omitted),
            "partial": {criterion: kept.partial for criterion, kept in self._kept.items()},
            "omitted": self.omitted,
        }

    def text(self) -> str:
        credal = self._credal
        lines = [
            _label_table(credal, "prediction", credal.outer),
            "",
            f"Outer approximation, from each label alone: {credal.outer} "
            f"({_share(VectorSet(credal.outer))} vectors)",
        ]
        for criterion, kept in self._kept.items():
            lines.append(f"By {criterion.heading}, the vectors {criterion.meaning} {_shown(kept)}")
        return "\n".join(lines)


class _F1Report:
    def __init__(self, credal: CredalSet, progress: Progress) -> None:
        self._credal, self._kept = credal, credal.maximal_f1(progress)
        self.omitted: dict[Criterion, str] = {}

    def document(self) -> dict[str, Any]:
        return {
            **_heading(self._credal, LabelLoss.F1),
            "maximal": list(self._kept),
            "partial": {"maximal": self._kept.partial},
            "omitted": self.omitted,
        }

    def text(self) -> str:
        return (
            f"{_label_table(self._credal, 'prediction', self._kept.partial)}\n\n"
            f"Under F1, the vectors {Criterion.MAXIMAL.meaning} {_shown(self._kept)}"
        )


class _OrderReport:
    def __init__(self, credal: CredalSet, progress: Progress) -> None:
        self._credal = credal
        self._rankings: list[tuple[str, ...]] | None = None
        self.omitted: dict[Criterion, str] = {}
        try:
            self._rankings = credal.maximal_rankings(progress)
        except TooLargeError as error:
            self.omitted[Criterion.MAXIMAL] = error.message

    def document(self) -> dict[str, Any]:
        return {
            **_heading(self._credal, LabelLoss.RANKING),
            **order_document(self._credal.labels, self._credal.order),
            "maximal": self._rankings,
            "omitted": self.omitted,
        }

    def text(self) -> str:
        credal = self._credal
        order = order_document(credal.labels, credal.order)
        pairs = [f"  {name} > {listed(below)}" for name, below in order["order"].items() if below]
        lines = [
            _label_table(credal, "place", [places_text(*ends) for ends in order["places"]]),
            "",
            "Under every distribution:" if pairs else "No label is always likelier than another.",
            *pairs,
        ]
        if self._rankings is not None:
            lines.append(f"The rankings that no other always beats ({len(self._rankings):,}):")
            lines += ["  " + " > ".join(ranking) for ranking in self._rankings[:_MOST_SHOWN]]
            if len(self._rankings) > _MOST_SHOWN:
                lines.append("  ... (the JSON output lists them)")
        return "\n".join(lines)


def _heading(credal: CredalSet, loss: LabelLoss) -> dict[str, Any]:
    return {
        "loss": loss,
        "labels": credal.labels,
        "marginals": credal.marginals.round(12).tolist(),
        "outer": credal.outer,
    }


def _label_table(credal: CredalSet, heading: str, values: Sequence[str]) -> str:
    rows = [
        [name, value, *interval_text(low, high, 4, is_certain=low == 1 or high == 0).split("–")]
        for name, value, (low, high) in zip(credal.labels, values, credal.marginals, strict=True)
    ]
    return columns_text(["label", heading, "P(1) at least", "at most"], rows)


def _share(kept: VectorSet) -> str:
    return f"{count_text(kept.size)} of {count_text(2 ** len(kept.partial))}"


def _shown(kept: VectorSet) -> str:
    if kept.size <= _MOST_SHOWN:
        vectors = " ".join(kept)
    elif kept.members is None:
        vectors = f"{kept.partial}, with 0 or 1 for each *"
    else:
        vectors = f"{' '.join(islice(kept, _MOST_SHOWN))} ... (the JSON output lists them)"
    return f"({_share(kept)}):\n  {vectors}"
