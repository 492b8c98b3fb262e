"""How a race asks, when it ends, and where it is saved."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from race_tui.options.declaring import Options, option
from race_tui.options.parsers import OneOf, amount_or_share, amounts, share, whole

GOAL = ("budget", "within", "confidence", "measure")
"""The settings that only say when to stop, and so can change during a race."""


def _penalties(value: Any) -> Any:
    if isinstance(value, str) and value.strip() == "balanced":
        return "balanced"
    return amounts("CLASS=N, TRUE:PREDICTED=N or balanced")(value)


@dataclass(frozen=True)
class RaceOptions(Options):
    """The fields of `Settings`. Programs pass them by position, so add new ones at the end."""

    heading = "The race"

    strategy: str = option(
        "regret",
        "Strategy",
        "NAME",
        "How the questions are chosen.",
        suggests=("regret", "racing", "random", "widest", "committee", "model-selector"),
    )
    dominance: str = option(
        "exact",
        "Dominance",
        "NAME",
        "When a model is out; the others are looser than exact.",
        OneOf("exact", "intervals", "published"),
    )
    budget: int | None = option(
        None, "Budget", "N", "Stop after this many answers in all.", whole()
    )
    within: float | str = option(
        0,
        "Tolerance",
        "N|P%",
        "Stop once a model is this close to the best, as in 3 errors or 1%.",
        amount_or_share,
    )
    costs: dict[str, float] = option(
        {},
        "Prices",
        "COLUMN=PRICE",
        "The price of an answer in a column, as in biopsy=120; others cost 1.",
        amounts("COLUMN=PRICE, such as biopsy=120"),
        flag="cost",
    )
    seed: int | None = option(None, "Seed", "N", "The same seed gives the same race.", whole())
    penalties: Mapping[Any, float] | Literal["balanced"] = option(
        {},
        "Penalties",
        "CLASS=N",
        "What missing a class costs, as in ill=10; other mistakes cost 1. Also "
        "TRUE:PREDICTED=N, or balanced.",
        _penalties,
        flag="penalty",
    )
    confidence: float | None = option(
        None,
        "Confidence",
        "P",
        "Also stop at this confidence, such as 95%, before a proof.",
        share(lambda p: 0.5 <= p <= 1 - 1e-9, "at least 0.5 and below 1, such as 0.95 or 95%"),
    )
    metric: str = option(
        "accuracy",
        "Metric",
        "NAME",
        "What makes a model best.",
        OneOf("accuracy", "f1", "macro-f1", "balanced-accuracy"),
    )
    positive: str | None = option(
        None,
        "Positive class",
        "CLASS",
        "The class of f1, of a threshold, or of lone probabilities.",
    )
    against: str | None = option(
        None, "Model in use", "MODEL", "The model in use, which is kept unless another beats it."
    )
    measure: float | None = option(
        None,
        "Measure to ±",
        "P%",
        "Also label until the winner's score is known to ± this, as in 2%, at 95%.",
        share(lambda p: 0 < p < 0.5, "a share above 0 and below 50%, such as 2%"),
    )
    random_labels: bool = option(
        False,
        "Labels are random",
        None,
        "The labels known at the start are a random sample, so they count as measurement.",
    )


@dataclass(frozen=True)
class SessionOptions(Options):
    """What concerns the session, not the race."""

    heading = "The race"

    save: Path | None = option(
        None, "Save as", "FILE", "Where to save the session; a new file.", Path
    )
    reuse: Path | None = option(
        None, "Reuse answers", "SESSION", "Start from its answers, matched by row id.", Path
    )
