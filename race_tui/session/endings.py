"""The two ways to end: keep the winner, or retrain on the table as it now stands."""

import numpy as np

from race_tui.models.pool import Pool
from race_tui.models.prediction import accuracy
from race_tui.models.training import Recipe, train_on_midpoints
from race_tui.race.snapshot import Snapshot
from race_tui.session.problem import Problem
from race_tui.session.storage.format import Accuracy
from race_tui.support.errors import InputError


def kept_model(snapshot: Snapshot) -> Pool:
    """The winner or, before a proof, the leader."""
    return snapshot.pool.take(np.array([snapshot.ranking.leader]))


def retrained_model(snapshot: Snapshot, recipe: Recipe | None) -> Pool:
    if recipe is None:
        raise InputError(
            "these are your own models, which race-tui cannot retrain; "
            "`export --table` gives the completed data to train them on"
        )
    return train_on_midpoints(snapshot.table, recipe, "retrained")


def accuracy_of_endings(snapshot: Snapshot, problem: Problem) -> Accuracy | None:
    if problem.test is None:
        return None
    retrained = None
    if problem.recipe is not None and not snapshot.table.label.open.all():
        retrained = accuracy(retrained_model(snapshot, problem.recipe), problem.test)
    return Accuracy(accuracy(kept_model(snapshot), problem.test), retrained)
