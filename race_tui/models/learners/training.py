"""Training the learners: once per fold, to pick labels, and on the whole table at the end."""

import re
import warnings
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from race_tui.models.boxes import Boxes, Layout
from race_tui.models.examples import Examples
from race_tui.models.families import pool_from_data
from race_tui.models.filling import Filling
from race_tui.models.learners.catalogue import CATALOGUE, learner_named, learners_for
from race_tui.models.learners.pool import OutOfFoldPool
from race_tui.models.linear.pool import LinearPool, linear_model
from race_tui.models.loss import Loss
from race_tui.models.pool import Pool
from race_tui.models.trees.ensembles.training import fit_stably
from race_tui.support.arrays import Bools, Floats, Ints
from race_tui.support.errors import Fix, InputError
from race_tui.support.progress import Progress
from race_tui.support.text import listed
from race_tui.support.threads import one_thread
from race_tui.table.table import Table

FOLDS = 5
_FEWEST_LABELS = 2 * FOLDS
_MOST_ROWS = 4_000
"""The most rows that a learner is trained on, unless it is the model handed back."""
_ROWS_PER_OPEN_LABEL, _ROWS_FOR_FEW_LABELS = 3, 300
"""To rank the open labels it takes fewer, since that happens within a step."""


def lack_of_labels(table: Table) -> str | None:
    """Why the table cannot be split into folds, if it cannot."""
    label = table.label
    counts = label.known_counts
    if (known := int(counts.sum())) < _FEWEST_LABELS:
        return f"learners need {_FEWEST_LABELS} known labels, and the table has {known}"
    if np.count_nonzero(counts) < 2 or counts.max() < 3:
        return "learners need known labels of two classes, and three of one class"
    if table.groups is not None and len(np.unique(table.groups[~label.open])) < 2:
        return f"learners need known labels in two groups of {table.group_name}"
    return None


@one_thread()
def train_learners(table: Table, loss: Loss, seed: int, progress: Progress) -> OutOfFoldPool:
    """Each learner, once per fold, on the known labels of the other folds.

    One that fails on some fold is left out.
    """
    if lack := lack_of_labels(table):
        raise InputError(lack, field="family", fixes=[Fix("family", "svm", "to race without")])
    boxes = Boxes.of(table)
    layout, filling, labels = boxes.layout, Filling.of(boxes), known_labels(boxes.labels)
    rng = np.random.default_rng([seed, 5])
    folds, order = _deal(labels, rng)
    if table.groups is not None:
        folds = _deal_groups(table.groups, labels, rng)
    names = learners_for(layout)
    models: dict[str, list[dict[str, Any]]] = {name: [] for name in names}
    trained_on = [np.sort(order[folds[order] != fold][:_MOST_ROWS]) for fold in range(FOLDS)]
    used = np.unique(np.concatenate(trained_on))
    points = filling.points(boxes.take(used))
    for fold, rows in enumerate(trained_on):
        examples = Examples.under(loss, points[used.searchsorted(rows)], labels[rows])
        for at, name in enumerate(list(models)):
            progress("Training learners", fold * len(names) + at, FOLDS * len(names))
            if pipeline := _fitted_or_none(name, examples):
                models[name].append(_plain_data(name, pipeline, layout))
            else:
                del models[name]
    copies = (pool_from_data(fold, layout) for fold in zip(*models.values(), strict=True))
    return OutOfFoldPool(tuple(models), layout, folds, tuple(copies))


def untrained_notes(pool: Pool) -> tuple[str, ...]:
    """A note that names the learners which `train_learners` left out, if there are any."""
    left_out = [name for name in learners_for(pool.layout) if name not in pool.names]
    if not left_out or not isinstance(pool, OutOfFoldPool):
        return ()
    return (f"Left out, because training failed on this table: {listed(left_out)}",)


def train_learner(name: str, table: Table, loss: Loss) -> Pool:
    """A pool of one model: the learner, trained on every row whose label is known."""
    pipeline, layout = fitted_on_table(name, table, loss)[0], Layout.of(table)
    values = _class_values(table.classes).tolist()
    pipeline[-1].classes_ = np.array([values.index(value) for value in pipeline.classes_])
    return pool_from_data([_plain_data(name, pipeline, layout)], layout)


@one_thread()
def fitted_on_table(name: str, table: Table, loss: Loss) -> tuple[Any, Filling]:
    """The learner's pipeline, with the user's own classes, and the guesses that it was fed."""
    boxes = Boxes.of(table)
    filling, labels = Filling.of(boxes), known_labels(boxes.labels)
    if not len(rows := np.flatnonzero(labels >= 0)):
        raise InputError("no row has a known label to train on")
    examples = Examples.under(loss, filling.points(boxes.take(rows)), labels[rows])
    named = replace(examples, labels=_class_values(table.classes)[examples.labels])
    return fit_stably(partial(_fitted, name, named)), filling


def margins(name: str, points: Floats, labels: Ints, loss: Loss) -> Floats:
    """Per row of open label (-1): how far the learner puts its best class ahead of the next.

    It is trained on the other rows. All are 0 if it cannot be, or if it meets only one class.
    """
    is_open = labels < 0
    most = np.clip(_ROWS_PER_OPEN_LABEL * is_open.sum(), _ROWS_FOR_FEW_LABELS, _MOST_ROWS)
    rows = np.sort(_deal(labels, np.random.default_rng(0))[1][:most])
    examples = Examples.under(loss, points[rows], labels[rows])
    is_useful = name in CATALOGUE and len(np.unique(examples.labels)) > 1 and is_open.any()
    if not is_useful or (model := _fitted_or_none(name, examples)) is None:
        return np.zeros(np.count_nonzero(is_open))
    score = model.predict_proba if hasattr(model, "predict_proba") else model.decision_function
    scores = score(points[is_open])
    if scores.ndim == 1:
        return np.asarray(np.abs(scores))
    second, best = np.partition(scores, -2)[:, -2:].T
    return np.asarray(best - second)


def _class_values(classes: tuple[str, ...]) -> NDArray[Any]:
    """The classes as a frame holds them: whole numbers, booleans or strings."""
    if all(re.fullmatch("0|-?[1-9][0-9]{0,17}", name) for name in classes):
        return np.array([int(name) for name in classes])
    if set(classes) == {"False", "True"}:
        return np.array([name == "True" for name in classes])
    return np.array(classes)


def _fitted_or_none(name: str, examples: Examples) -> Any:
    """None if scikit-learn refuses the examples."""
    try:
        return fit_stably(partial(_fitted, name, examples))
    except ValueError:
        return None


def _fitted(name: str, examples: Examples, **parameters: Any) -> Any:
    """The learner's pipeline. It ends in a constant classifier if there is one class only."""
    from sklearn.dummy import DummyClassifier
    from sklearn.utils.validation import has_fit_parameter

    learner = learner_named(name)
    pipeline = learner.build()
    last, classifier = pipeline.steps[-1]
    classifier.set_params(**parameters)
    if not has_fit_parameter(classifier, "sample_weight"):
        examples = examples.repeated()
    if len(np.unique(examples.labels)) == 1:
        pipeline.steps[-1] = last, DummyClassifier()
    weights = {} if examples.weights is None else {f"{last}__sample_weight": examples.weights}
    # An unconverged model is still a fair runner: the proof holds for whatever was fitted.
    with warnings.catch_warnings(action="ignore"):
        # Trees read one input at a time, in float32.
        points = examples.points if learner.is_scaled else np.asfortranarray(examples.points, "f4")
        return pipeline.fit(points, examples.labels, **weights)


def _plain_data(name: str, pipeline: Any, layout: Layout) -> dict[str, Any]:
    from race_tui.models.importing.libraries.fitted import estimator_data

    if len(classes := pipeline.classes_.tolist()) == 1:
        constant = linear_model(classes, np.empty((0, 0)), np.empty(0))
        return {"name": name, "kind": LinearPool.kind, **constant}
    return {"name": name, **estimator_data(pipeline, layout)}


def known_labels(possible: Bools) -> Ints:
    """Per row, its class, or -1 if that is open. `possible` is rows by classes."""
    return np.where(possible.sum(axis=1) == 1, possible.argmax(axis=1), -1)


def _deal(labels: Ints, rng: np.random.Generator) -> tuple[Ints, Ints]:
    """Each row's fold, and the rows of known label in the order in which training takes them.

    Each class is spread evenly over the folds, and over that order.
    """
    dealt = np.lexsort([rng.random(len(labels)), labels])
    folds = np.empty(len(labels), dtype=np.uint8)
    folds[dealt] = np.arange(len(labels)) % FOLDS
    known = dealt[labels[dealt] >= 0]
    classes = labels[known]
    rank = np.arange(len(known)) - classes.searchsorted(classes)
    # Whole rounds of the folds are taken together, so that every copy meets a rare class.
    return folds, known[np.argsort(rank // FOLDS / np.bincount(classes)[classes], kind="stable")]


def _deal_groups(groups: Ints, labels: Ints, rng: np.random.Generator) -> Ints:
    """Each row's fold, with a group kept together. Groups are stratified by class and size."""
    sizes = np.bincount(groups)
    group_labels = np.full(len(sizes), -1)
    np.maximum.at(group_labels, groups, labels)
    folds = np.empty(len(sizes), dtype=np.uint8)
    folds[np.lexsort([rng.random(len(sizes)), sizes, group_labels])] = np.arange(len(sizes)) % FOLDS
    return folds[groups]
