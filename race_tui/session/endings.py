"""The two ways to end: keep the winner, or retrain on the table as it now stands."""

import numpy as np

from race_tui.models.pool import Pool
from race_tui.models.prediction import accuracy
from race_tui.models.training import Recipe, train_on_midpoints
from race_tui.race.snapshot import Snapshot
from race_tui.session.problem import Problem
from race_tui.session.storage.format import Accuracy
from race_tui.support.errors import InputError
from race_tui.table.table import Table


def kept_model(pool: Pool, leader: int) -> Pool:
    """The winner or, before a proof, the leader."""
    return pool.take(np.array([leader]))


def retrained_model(table: Table, recipe: Recipe | None) -> Pool:
    if recipe is None:
        raise InputError(
            "these are your own models, which race-tui cannot retrain; "
            "export the table to train them on the answers"
        )
    return train_on_midpoints(table, recipe, "retrained")


def accuracy_of_endings(snapshot: Snapshot, problem: Problem) -> Accuracy | None:
    if problem.test is None:
        return None
    retrained = None
    if problem.recipe is not None and not snapshot.table.label.open.all():
        retrained = accuracy(retrained_model(snapshot.table, problem.recipe), problem.test)
    kept = kept_model(snapshot.pool, snapshot.ranking.leader)
    return Accuracy(accuracy(kept, problem.test), retrained)
