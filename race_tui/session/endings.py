"""The two ways to end: keep the winner, or retrain on the table as it now stands."""

from typing import Any

import numpy as np

from race_tui.models.learners.catalogue import LEARNERS
from race_tui.models.learners.pool import OutOfFoldPool
from race_tui.models.learners.training import train_learner
from race_tui.models.loss import Loss
from race_tui.models.pool import Pool
from race_tui.models.prediction import accuracy
from race_tui.models.training import Recipe, train_on_midpoints
from race_tui.race.snapshot import Snapshot
from race_tui.race.verdict.verdict import Scored
from race_tui.session.problem import Problem
from race_tui.session.storage.format import Accuracy
from race_tui.support.errors import Fix, InputError
from race_tui.support.text import listed, quoted
from race_tui.table.table import Table


def kept_model(pool: Pool, leader: int, table: Table, loss: Loss) -> Pool:
    """The winner or, before a proof, the leader. A learner is trained on the answered table."""
    if isinstance(pool, OutOfFoldPool):
        return train_learner(pool.names[leader], table, loss)
    return pool.take(np.array([leader]))


def kept_estimator(pool: Pool, name: str, table: Table, loss: Loss) -> Any:
    """A learner of the pool as a scikit-learn pipeline, trained on the answered table."""
    from race_tui.models.learners.estimator import learner_estimator

    if not isinstance(pool, OutOfFoldPool):
        fix = Fix("family", LEARNERS, "to race them")
        raise InputError("only learners are handed back as estimators", fixes=[fix])
    if name not in pool.names:
        raise InputError(f"there is no learner {quoted(name)}; choose from {listed(pool.names)}")
    return learner_estimator(name, table, loss)


def retrained_model(table: Table, recipe: Recipe | None, loss: Loss) -> Pool:
    if recipe is None:
        raise InputError(
            "these are your own models, which race-tui cannot retrain; "
            "export the table to train them on the answers"
        )
    return train_on_midpoints(table, recipe, "retrained", loss)


def accuracy_of_endings(snapshot: Snapshot, problem: Problem) -> Accuracy | None:
    if problem.test is None:
        return None
    table, loss, retrained = snapshot.table, snapshot.loss, None
    if snapshot.scope.scoring is Scored.TRAINING and not table.label.open.all():
        retrained = accuracy(retrained_model(table, problem.recipe, loss), problem.test)
    kept = kept_model(snapshot.pool, snapshot.choice, table, loss)
    return Accuracy(accuracy(kept, problem.test), retrained)
