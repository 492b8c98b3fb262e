"""What `skeptic tree` prints, under each loss."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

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


@dataclass(frozen=True)
class TreeReport:
    """The decisions on one credal set, for JSON and as text."""

    document: dict[str, Any]
    """Its key `omitted` gives the reason for each result that is past its limit."""
    text: str


def tree_report(
    credal: CredalSet, loss: LabelLoss, others: Sequence[Criterion], progress: Progress
) -> TreeReport:
    """The maximal answers under `loss`, and what each of the `others` keeps under Hamming loss."""
    match loss:
        case LabelLoss.HAMMING:
            return _under_hamming(credal, others, progress)
        case LabelLoss.RANKING:
            return _under_ranking(credal, progress)
        case LabelLoss.F1:
            return _under_f1(credal, progress)


def order_document(labels: Sequence[str], order: Bools) -> dict[str, Any]:
    """For each label, the labels that are always below it, and its first and last place."""
    names = np.array(labels, dtype=object)
    below = {name: names[row].tolist() for name, row in zip(labels, order, strict=True)}
    return {"order": below, "places": places(order).tolist()}


def _under_hamming(
    credal: CredalSet, others: Sequence[Criterion], progress: Progress
) -> TreeReport:
    kept, omitted = {Criterion.MAXIMAL: credal.decide()}, {}
    for criterion in others:
        try:
            kept[criterion] = credal.decide(criterion, progress)
        except TooLargeError as error:
            omitted[criterion] = error.message
    lines = [
        _label_table(credal, "prediction", credal.outer),
        "",
        f"Outer approximation, from each label alone: {credal.outer} "
        f"({_share(VectorSet(credal.outer))} vectors)",
        *(f"By {rule.heading}, the vectors {rule.meaning} {_shown(kept[rule])}" for rule in kept),
    ]
    document = _heading(credal, LabelLoss.HAMMING) | _vectors_document(kept, omitted)
    return TreeReport(document, "\n".join(lines))


def _under_f1(credal: CredalSet, progress: Progress) -> TreeReport:
    kept = credal.maximal_f1(progress)
    return TreeReport(
        _heading(credal, LabelLoss.F1) | _vectors_document({Criterion.MAXIMAL: kept}, {}),
        f"{_label_table(credal, 'prediction', kept.partial)}\n\n"
        f"Under F1, the vectors {Criterion.MAXIMAL.meaning} {_shown(kept)}",
    )


def _under_ranking(credal: CredalSet, progress: Progress) -> TreeReport:
    order = order_document(credal.labels, credal.order)
    pairs = [f"  {name} > {listed(below)}" for name, below in order["order"].items() if below]
    lines = [
        _label_table(credal, "place", [places_text(*ends) for ends in order["places"]]),
        "",
        "Under every distribution:" if pairs else "No label is always likelier than another.",
        *pairs,
    ]
    document = _heading(credal, LabelLoss.RANKING) | order
    try:
        rankings = credal.maximal_rankings(progress)
    except TooLargeError as error:
        document |= {"maximal": None, "omitted": {"maximal": error.message}}
    else:
        document |= {"maximal": rankings, "omitted": {}}
        lines.append(f"The rankings that no other always beats ({len(rankings):,}):")
        lines += ["  " + " > ".join(ranking) for ranking in rankings[:_MOST_SHOWN]]
        if len(rankings) > _MOST_SHOWN:
            lines.append("  ... (the JSON output lists them)")
    return TreeReport(document, "\n".join(lines))


def _vectors_document(
    kept: dict[Criterion, VectorSet], omitted: dict[Criterion, str]
) -> dict[str, Any]:
    return {
        **{rule: None if own.size > MOST_LISTED else list(own) for rule, own in kept.items()},
        **dict.fromkeys(omitted),
        "partial": {rule: own.partial for rule, own in kept.items()},
        "omitted": omitted,
    }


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
