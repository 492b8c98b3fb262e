"""Skeptical multi-label inference: keep every label vector that the data cannot rule out.

`sets/` decides on a given credal set, `learning/` learns such sets from a table, and `io/` reads
and reports. The names below are the public ones.
"""

from typing import TYPE_CHECKING

from race_tui.skeptic.io.label_table import LabelTable, read_labelled, read_labelled_like
from race_tui.skeptic.io.tree_file import example_tree, read_credal_set
from race_tui.skeptic.learning.forecast import Scores
from race_tui.skeptic.sets.credal import CredalSet, Criterion, LabelLoss
from race_tui.skeptic.sets.hull import MemberHull
from race_tui.skeptic.sets.independent import IndependentLabels
from race_tui.skeptic.sets.tree import CredalTree
from race_tui.skeptic.sets.vectors import TooLargeError, VectorSet

__all__ = [
    "CredalSet",
    "CredalTree",
    "Criterion",
    "EnsembleCredalClassifier",
    "IndependentLabels",
    "LabelLoss",
    "LabelTable",
    "MemberHull",
    "NaiveCredalClassifier",
    "Scores",
    "TooLargeError",
    "VectorSet",
    "example_tree",
    "read_credal_set",
    "read_labelled",
    "read_labelled_like",
]

if TYPE_CHECKING:
    from race_tui.skeptic.learning.classifiers import (
        EnsembleCredalClassifier,
        NaiveCredalClassifier,
    )
else:

    def __getattr__(name: str) -> type:
        # The classifiers bring in scikit-learn, which `skeptic tree` does without.
        if name not in ("EnsembleCredalClassifier", "NaiveCredalClassifier"):
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from race_tui.skeptic.learning import classifiers

        return getattr(classifiers, name)
