"""Where a simulated oracle's answers come from. The first option of a group chooses that group."""

from dataclasses import dataclass
from pathlib import Path

from race_tui.options.declaring import Options, option
from race_tui.options.parsers import OneOf, share


@dataclass(frozen=True)
class TruthFile(Options):
    """The true values of the table's open cells."""

    heading = "The hidden truth"

    truth: Path = option(
        None, "True values", "FILE", "The true values; the table then races as it is.", Path
    )


@dataclass(frozen=True)
class Blurring(Options):
    """How to split a precise table and hide its values. The defaults are the publication's."""

    heading = "The hidden truth"

    blur: str = option(
        "features", "What to hide", "WHAT", "What to hide.", OneOf("features", "labels", "both")
    )
    alpha: float | None = option(
        None,
        "Chance of hiding",
        "P",
        "The chance of hiding a cell. Default: 0.4, for labels 0.8.",
        share(lambda p: 0 <= p <= 1, "a chance from 0 to 1"),
    )
    train_share: float | None = option(
        None,
        "Rows that race",
        "P",
        "The share of rows that race; the rest test the winner. Default: 0.1, for labels 0.2.",
        share(lambda p: 0 < p <= 1, "a share above 0 and at most 1"),
    )
    shape: str = option(
        "paper",
        "Shape",
        "NAME",
        "How to hide a number.",
        OneOf("paper", "anywhere", "binned", "censored", "missing"),
    )
    seed: int = 0
